// A host inside a test's process starts each worker when it needs one: the last spare of each would be a seventh of the
// whole run. The command line and the window keep theirs.
import { vi } from 'vitest';
import type * as Pool from '#host/base/workers/pool.ts';

vi.mock('#host/base/workers/pool.ts', async (original) => {
  const pool = await original<typeof Pool>();
  const createWorkers: typeof pool.createWorkers = (...args) => ({
    ...pool.createWorkers(...args),
    warm() {},
  });
  return { ...pool, createWorkers };
});
