import { spawnSync } from 'node:child_process';

/** Whether to skip tests that need these programs. `.ci/run` skips none, so a missing engine fails there. */
export const lacks = (...programs: string[]): boolean =>
  !process.env.TROUPE_TEST_ALL_BACKENDS &&
  programs.some((program) => spawnSync('sh', ['-c', `command -v ${program}`]).status !== 0);
