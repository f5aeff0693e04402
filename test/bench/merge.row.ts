import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { mergingTeam } from '#test/support/merges.ts';
import { compare, timed } from './support/figures.ts';

const TASKS = 8;
/** A quick test suite. The longer it takes, the less the queue's own work counts. */
const CHECK = 'sleep 2';

test('merge', async () => {
  const team = await mergingTeam({ project: { checks: [CHECK] } });
  const ids = await Promise.all(
    Array.from({ length: TASKS }, (_, index) => team.finished(`touch file-${index}`)),
  );
  await team.close();

  const floor = await timed(() => execFileSync('sh', ['-c', CHECK]));
  const ms = await timed(() => team.cli.text(['kanban', 'merge', ...ids]));
  expect(team.git('ls-files', 'file-*').split('\n')).toHaveLength(TASKS);
  compare(`${TASKS} finished tasks merge`, ms, ['one run of the checks', floor], 3);
});
