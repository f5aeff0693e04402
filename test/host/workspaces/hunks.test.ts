import { applyPatch, createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchOfTexts } from '#host/workspaces/changes/hunks.ts';

const byLibrary = (old: string, current: string) =>
  createTwoFilesPatch('a', 'b', old, current, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
const changesIn = (patch: string) => patch.match(/^[+-]/gm)!.length;
const numbered = (count: number, word: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${word(at)} ${at}\n`).join('');

test('a patch makes the new text of the old, and changes no more lines than it must', async () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'a\n', 'a\n', 'b\n', 'c\n', '\n', 'd', 'e\r\n'), {
      maxLength: 40,
      size: 'max',
    })
    .map((it) => it.join(''));
  await fc.assert(
    fc.asyncProperty(text, text, async (old, current) => {
      const patch = (await patchOfTexts(['a', 'b'], old, current))!;
      expect(applyPatch(old, patch, { autoConvertLineEndings: false })).toBe(current);
      expect(changesIn(patch)).toBe(changesIn(byLibrary(old, current)));
    }),
    { seed: 17, numRuns: 500 },
  );
});

test.each([1, 2, 6, 7, 8, 9, 30])('changes that are %i lines apart get the usual hunks', async (step) => {
  const [old, current] = [numbered(30, () => 'old'), numbered(30, (at) => (at % step ? 'old' : 'new'))];
  expect(await patchOfTexts(['a', 'b'], old, current)).toBe(byLibrary(old, current));
});

test('20,000 lines, of which every other one has changed, have a patch', async () => {
  const [old, current] = [numbered(20_000, () => 'old'), numbered(20_000, (at) => (at % 2 ? 'old' : 'new'))];
  expect((await patchOfTexts(['a', 'b'], old, current))?.match(/^\+new/gm)).toHaveLength(10_000);
});
