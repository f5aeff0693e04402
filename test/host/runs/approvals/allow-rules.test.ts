import { expect, test } from 'vitest';
import { fits } from '#host/runs/approvals/allow-rules.ts';

test.each([
  ['git push *', 'git push -f', true],
  ['git push *', 'git pushy', false],
  ['*a*b', 'xaxb', true],
  ['ab*ba', 'aba', false],
  ['a.c', 'abc', false],
])('whether the pattern %j fits %j is %j', (pattern, step, expected) => {
  expect(fits(pattern, step)).toBe(expected);
});
