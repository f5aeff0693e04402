import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { repositoryWith } from '#test/support/folders.ts';
import { done, shell } from '#test/support/team.ts';
import { manyFiles } from './support/big-changes.ts';
import { compare, limit, medians, timed } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { watchStalls } from './support/stalls.ts';

const EDITED = 'src/part0/file0.ts';
/** As long as the one that a new project's template brings. */
const IGNORED = Array.from({ length: 30 }, (_, at) => `*.tmp${at}\n.cache${at}/\n/out${at}\n`).join('');
/** Neither git nor Troupe trusts the times of a file that has just been written. */
const SETTLING_MS = 2000;

test('folder', async () => {
  const files = manyFiles(50_000);
  const { path, git } = repositoryWith({ '.gitignore': IGNORED });
  git('config', 'gc.auto', '0');
  git('config', 'core.bigFileThreshold', '1');
  repositoryWith(files, path);
  await sleep(SETTLING_MS);

  let ran = Promise.withResolvers<void>();
  const team = await startGateway(({ step }) => {
    if (step === 0) return shell(`echo more >> ${EDITED}`);
    ran.resolve();
    return done();
  });
  const stalls = watchStalls(team);
  await team.until(await team.create(), 'done');

  const firstResult = () =>
    stalls.during(async () => {
      ran = Promise.withResolvers();
      let id = '';
      const ms = await timed(async () => {
        id = await team.create({ workspace: `dir:${path}` });
        await ran.promise;
      });
      await team.until(id, 'done');
      await team.call('task.undo', { id });
      expect(readFileSync(join(path, EDITED), 'utf8')).toBe(files[EDITED]);
      return ms;
    });
  const first = await firstResult();
  const { again, status } = await medians(3, {
    again: firstResult,
    status: () => timed(() => promisify(execFile)('git', ['-C', path, 'status'])),
  });
  limit('First tool result in a new folder of 50,000 files', first, 'ms', 1000);
  compare('The same, a second time', again, ['git status', status], 2);
  stalls.report();
});
