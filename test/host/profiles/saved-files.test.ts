import { expect, onTestFinished, test } from 'vitest';
import { openProfiles } from '#host/profiles/profiles.ts';
import { folderWith } from '#test/support/folders.ts';

const fromWindows = (...lines: string[]) => `\uFEFF${lines.join('\r\n')}\r\n`;

test("an agent's files with a BOM, CRLF, quotes and comments read like clean ones", () => {
  const home = folderWith({
    'config.yaml': fromWindows('"memory": # sizes', '  user_char_limit: "900"', 'model: { default: "4" }'),
    '.env': fromWindows('export FIRST="a # b" # mine', "SECOND='c'"),
    'SOUL.md': fromWindows('You are Zoë.', 'Be brief.'),
  });
  const profiles = openProfiles(home, () => {});
  onTestFinished(() => profiles.close());
  expect(profiles.settings('default')).toMatchObject({
    memory: { user_char_limit: 900 },
    model: { default: '4' },
  });
  expect(profiles.secrets('default')).toEqual({ FIRST: 'a # b', SECOND: 'c' });
  expect(profiles.persona('default')).toBe('You are Zoë.\nBe brief.\n');
});
