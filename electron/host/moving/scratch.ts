import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { stagingDir } from '../profiles/layout.ts';
import { inTurn } from '../workspaces/turns.ts';

/** Gives `work` a private folder on the home's disk. Moves take turns, so each sees all that the last one added. */
export const withScratch = <T>(home: string, work: (scratch: string) => Promise<T>): Promise<T> =>
  inTurn(stagingDir(home), async () => {
    await mkdir(stagingDir(home), { recursive: true });
    const scratch = await mkdtemp(join(stagingDir(home), 'move-'));
    try {
      return await work(scratch);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });
