// What most often differs between systems. The GitHub workflow runs this file on macOS and Windows.
import { expect, test } from 'vitest';
import { calls, done, inTurn, lastText, NO_APPROVALS, shell, startTeam } from '#test/support/team.ts';

test('an agent finishes a task with a file, its shell and Python, and is then renamed and deleted', async () => {
  const script = inTurn(
    calls('write_file', { path: 'bin/greet', content: '#!/bin/sh\necho 你好\n' }),
    shell('chmod +x bin/greet && export PATH="$PWD/bin:$PATH"'),
    shell('greet'),
    calls('execute_code', { code: 'print(6 * 7, "汉")' }),
    done(),
  );
  const team = await startTeam(script, { config: { ada: `${NO_APPROVALS}\nterminal: { sandbox: auto }` } });
  await team.until(await team.create(), 'done');
  expect(team.requests.slice(3).map(lastText)).toEqual(['你好', '42 汉']);

  await team.call('profile.rename', { profile: 'ada', name: 'eve' });
  await team.call('profile.delete', { profile: 'eve' });
  expect(await team.call('profile.list', {})).toMatchObject([{ name: 'default' }]);
});

test.runIf(process.platform === 'win32')(
  'an agent is not given a name that Windows keeps for a device',
  async () => {
    const { call } = await startTeam(() => done());
    await expect(call('profile.create', { name: 'con' })).rejects.toThrow('reserved');
  },
);
