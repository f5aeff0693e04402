import { expect, test } from 'vitest';
import { parseValue } from '#cli/config-value.ts';

test.each([
  ['model.default', '3.10', '3.10'],
  ['model.api_key', '12345', '12345'],
  ['model.api_key', '${KEY}', '${KEY}'],
  ['terminal.timeout', '2.50', 2.5],
  ['toolsets', 'terminal', ['terminal']],
  ['toolsets', 'terminal, file', ['terminal', 'file']],
  ['toolsets', '["terminal"]', ['terminal']],
  ['toolsets', '', []],
  ['other.flag', 'false', false],
  ['other.mode', 'off', 'off'],
  ['other.count', '8', 8],
  ['other.code', '007', '007'],
  ['other.text', 'a: b # c', 'a: b # c'],
])('config set %s %j stores %j', (key, text, value) => {
  expect(parseValue(key, text)).toEqual(value);
});
