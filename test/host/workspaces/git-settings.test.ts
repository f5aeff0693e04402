import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hooksPathsIn } from '#host/workspaces/git/settings.ts';
import { folderWith } from '#test/support/folders.ts';

test.each([
  ['plain', '[core]\n\thooksPath = tools/hooks\n'],
  ['as Notepad saves them', '\uFEFF[core]\r\n\thooksPath = tools/hooks\r\n'],
])('the hooks that git would run are found in settings that are %s', (_, config) => {
  expect(hooksPathsIn([join(folderWith({ config }), 'config')])).toEqual(['tools/hooks']);
});
