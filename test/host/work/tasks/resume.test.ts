import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { isAlive, pidIn } from '#test/support/processes.ts';
import { calls, done, inTurn, lastText, makeHome, shell, startTeam, UNCONFINED } from '#test/support/team.ts';

/** One command that finishes, one that is cut short, and one queued behind it. */
async function caughtMidCommand() {
  const folder = temporaryFolder();
  const ledger = join(folder, 'ledger');
  const sleeperFile = join(folder, 'sleeper');
  let sleeperWasAlive: boolean | undefined;
  const home = await makeHome(
    inTurn(
      shell(`mkdir inner; cd inner; export MOOD=calm; echo finished >> ${ledger}`),
      {
        calls: [
          `echo started >> ${ledger}; sleep 600 & echo $! > ${sleeperFile}; wait`,
          `echo queued >> ${ledger}; echo "$PWD $MOOD"`,
        ].map((command) => ({ name: 'terminal', args: { command } })),
      },
      async (request) => {
        sleeperWasAlive = isAlive(await pidIn(sleeperFile));
        return done(
          request.messages
            .filter(({ role }) => role === 'tool')
            .map(({ text }) => text)
            .join('\n'),
        );
      },
    ),
    { config: { ada: UNCONFINED } },
  );
  const setup = await home.attach('command');
  const id = await setup.create();
  await setup.close();

  async function expectResumed(firstOutcome: string) {
    const { task, runs } = await (await home.attach()).until(id, 'done');
    expect(readFileSync(ledger, 'utf8')).toBe('finished\nstarted\nqueued\n');
    expect(task.summary).toContain('Interrupted, effect unknown');
    expect(task.summary).toContain(`${task.workspace}/inner calm`);
    expect(sleeperWasAlive).toBe(false);
    expect(runs.map(({ outcome }) => outcome)).toEqual([firstOutcome, 'completed']);
    expect(runs[1]!.session).toBe(runs[0]!.session);
    expect(home.requests.map(({ step }) => step)).toEqual([0, 1, 2]);
  }
  const host = home.cli.start(['kanban', 'run']);
  await pidIn(sleeperFile);
  const { runs } = await home.cli.json<{ runs: { pid: number }[] }>(['kanban', 'show', id]);
  return { host, worker: runs[0]!.pid, expectResumed };
}

test('after kill -9 of its worker, a task goes on in the same conversation and repeats no command', async () => {
  const { host, worker, expectResumed } = await caughtMidCommand();
  process.kill(worker, 'SIGKILL');
  expect((await host.ended).status).toBe(0);
  await expectResumed('crashed');
});

test('after kill -9 of the host, the next host goes on with the task', async () => {
  const { host, expectResumed } = await caughtMidCommand();
  host.child.kill('SIGKILL');
  expect((await host.ended).status).toBeNull();
  await expectResumed('interrupted');
});

test('a worker that its dead host left frozen is ended before the task goes on', async () => {
  const { host, worker, expectResumed } = await caughtMidCommand();
  process.kill(worker, 'SIGSTOP');
  host.child.kill('SIGKILL');
  await host.ended;
  await expectResumed('interrupted');
  expect(isAlive(worker)).toBe(false);
});

test('quitting leaves a task to be resumed', async () => {
  const { host, expectResumed } = await caughtMidCommand();
  host.child.kill('SIGINT');
  expect((await host.ended).stderr).toContain('takes the work up again');
  await expectResumed('interrupted');
});

test('a reopened task goes on in its conversation, with the feedback', async () => {
  const home = await makeHome(inTurn(done('First'), (request) => done(lastText(request))));
  const team = await home.attach();
  const id = await team.create();
  await team.until(id, 'done');
  await team.call('task.reopen', { id, note: 'Make it shorter' });
  const { task, runs } = await team.until(id, 'done');
  expect(task.summary).toContain('Make it shorter');
  expect(runs[1]!.session).toBe(runs[0]!.session);
});

test('a task that works in its agent’s own folder keeps its files through a rename and a delete', async () => {
  const ask = calls('kanban_block', { reason: 'Go on?' });
  const read = calls('read_file', { path: 'note' });
  const team = await startTeam(inTurn(shell('echo kept > note'), ask, shell('pwd'), read, ask), {
    config: { ada: 'terminal: { cwd: project }' },
  });
  const id = await team.create();
  await team.until(id, 'blocked');
  await team.call('profile.rename', { profile: 'ada', name: 'eve' });
  await team.call('task.unblock', { id });
  await team.until(id, 'blocked');
  expect(lastText(team.requests.at(-1)!)).toContain('kept');

  const { trash } = await team.call('profile.delete', { profile: 'eve' });
  expect((await team.show(id)).task.workspace).toBe(join(trash, 'workspace', 'project'));
  expect(await team.call('profile.list', {})).toMatchObject([{ name: 'default' }]);
});
