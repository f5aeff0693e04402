import { expect, test } from 'vitest';
import type { Unrestorable } from '#host/workspaces/changes/restorable.ts';
import { tooLargeToUndo } from '#host/workspaces/changes/too-large.ts';
import type { BackendTarget } from '#host/workspaces/targets/target.ts';

test('of thousands of files that are too large for undo, the fullest folder is read-only in their place', () => {
  const rules = [
    { path: '/missing', access: 'write' },
    { path: '/missing/listed.db', access: 'write', listed: true },
  ];
  const photos = Array.from({ length: 2000 }, (_, index) => `photos/${index}.raw`);
  const losses = ['film.mov', 'listed.db', 'src/model.bin', ...photos].map(
    (path) => ({ path, reason: 'too_large', ignored: false }) as const,
  );
  expect(tooLargeToUndo({ workspace: '/missing', sandbox: { rules } } as BackendTarget, losses)).toEqual([
    '/missing/film.mov',
    '/missing/photos',
    '/missing/src/model.bin',
  ]);
});

test('so are a key and a folder that was not looked into, but not ignored build output', () => {
  const rules = [{ path: '/missing', access: 'write' }];
  const losses = [
    { path: 'data/raw', reason: 'too_many', ignored: true },
    { path: 'id_rsa', reason: 'secret', ignored: true },
    { path: 'target/debug', reason: 'too_many', ignored: true },
  ] satisfies Unrestorable[];
  expect(tooLargeToUndo({ workspace: '/missing', sandbox: { rules } } as BackendTarget, losses)).toEqual([
    '/missing/data/raw',
    '/missing/id_rsa',
  ]);
});
