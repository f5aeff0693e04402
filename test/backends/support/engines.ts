import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** `.ci/run` skips nothing, so a missing engine fails there. */
export const MAY_SKIP = !process.env.TROUPE_TEST_ALL_BACKENDS;

/** Whether to skip tests that need these programs. */
export const lacks = (...programs: string[]): boolean =>
  MAY_SKIP && programs.some((program) => spawnSync('sh', ['-c', `command -v ${program}`]).status !== 0);

/** Whether to skip the tests that need the sandbox to start. */
export const NO_SANDBOX =
  MAY_SKIP &&
  spawnSync('bwrap', '--unshare-user --unshare-pid --ro-bind / / --proc /proc true'.split(' ')).status !== 0;

/** Kept apart from the backends' code, which the window's tests, on an older Node, cannot load. */
export const newFolder = (): string => realpathSync(mkdtempSync(join(tmpdir(), 'troupe-')));
