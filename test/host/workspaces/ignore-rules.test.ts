import * as fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { ignoreRules } from '#host/workspaces/folders/ignore-rules.ts';

const joined = (pieces: string[], glue = '') =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }).map((it) => it.join(glue));

const pattern = joined([
  'a',
  'b',
  '.c',
  '文',
  '$',
  '*',
  '**',
  '?',
  '/',
  '!',
  '#',
  ' ',
  '[ab]',
  '[!a]',
  '\\#',
  '\\ ',
  '\r',
]);
const path = joined(['a', 'b', 'ab', 'a.c', '.c', '文', 'a$', '#a', 'a ', ' '], '/');

test('a path is ignored just as if every rule had been tried on it', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(pattern, { maxLength: 3 }),
      fc.array(path, { minLength: 10 }),
      async (lines, paths) => {
        const text = lines.join('\n');
        const rules = ignoreRules();
        await rules.learn('in', [text]);
        const all = ignore({ ignorecase: false }).add(text);
        const entry = { kind: 'file', size: 0, mode: 0, hash: null, stamp: '' } as const;
        expect(paths.map((it) => rules.ignores([`in/${it}`, entry]))).toEqual(
          paths.map((it) => all.ignores(it)),
        );
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});
