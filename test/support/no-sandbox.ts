// A computer on which the sandbox cannot start. The window's tests use this too, so it imports nothing of Vitest.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Puts a bubblewrap that refuses to start in `folder`, and gives a PATH that finds it first. */
export function pathWithBrokenSandbox(folder: string): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'bwrap'), '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1', {
    mode: 0o755,
  });
  return `${folder}:${process.env.PATH}`;
}
