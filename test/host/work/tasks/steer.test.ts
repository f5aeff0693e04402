import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { isAlive, pidIn } from '#test/support/processes.ts';
import { agentOf, calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

function sleeper() {
  const file = join(temporaryFolder(), 'pid');
  return { turn: shell(`sleep 600 & echo $! > ${file}; wait`), pid: () => pidIn(file) };
}

test('a running task goes to another agent with its work, and with nothing private', async () => {
  const sleeping = sleeper();
  const first = inTurn(
    calls('todo', { todos: [{ id: '1', content: 'Check the sources', status: 'pending' }] }),
    { text: 'My private musing', ...calls('write_file', { path: 'draft.md', content: 'Half' }) },
    sleeping.turn,
  );
  let overlapped: boolean | undefined;
  const second = async () => {
    overlapped = isAlive(await sleeping.pid());
    return done();
  };
  const team = await startTeam((request) => (agentOf(request) === 'ada' ? first(request) : second()), {
    agents: ['ada', 'bob'],
  });
  const id = await team.create();
  await sleeping.pid();
  await team.call('task.comment', { id, body: 'Use British spelling' });
  await team.call('task.assign', { id, assignee: 'bob' });

  const { task, runs } = await team.until(id, 'done');
  expect(runs.map(({ profile, outcome }) => `${profile} ${outcome}`)).toEqual([
    'ada reassigned',
    'bob completed',
  ]);
  expect(overlapped).toBe(false);
  expect(readFileSync(join(task.workspace!, 'draft.md'), 'utf8')).toBe('Half');
  const handoff = team.requests.at(-1)!;
  for (const told of ['write_file: draft.md', 'Files changed', 'Check the sources', 'Use British spelling'])
    expect(lastText(handoff)).toContain(told);
  expect(handoff.raw).not.toMatch(/I am ada|key-of-ada|private musing/);
});

test('a comment reaches a running agent before its next model call', async () => {
  const gate = join(temporaryFolder(), 'go');
  const team = await startTeam(
    inTurn(shell(`until [ -e ${gate} ]; do sleep 0.02; done`), (request) => done(lastText(request))),
  );
  const id = await team.create();
  await expect.poll(() => team.requests.length).toBe(1);
  await team.call('task.comment', { id, body: 'Add a title' });
  writeFileSync(gate, '');
  expect((await team.until(id, 'done')).task.summary).toContain('Add a title');
});

test('stopping ends the command, and unblocking goes on with a note', async () => {
  const sleeping = sleeper();
  const team = await startTeam(inTurn(sleeping.turn, (request) => done(lastText(request))));
  const id = await team.create();
  const pid = await sleeping.pid();
  await team.call('task.stop', { id });
  await team.until(id, 'blocked');
  expect(isAlive(pid)).toBe(false);
  await team.call('task.unblock', { id, note: 'Skip the wait' });
  expect((await team.until(id, 'done')).task.summary).toContain('Skip the wait');
});

test('archiving stops the run, and its child waits and says why', async () => {
  const sleeping = sleeper();
  const team = await startTeam(() => sleeping.turn);
  const parent = await team.create();
  const child = await team.create({ parents: [parent] });
  const pid = await sleeping.pid();
  await team.call('task.archive', { id: parent });
  await team.until(parent, 'archived');
  expect(isAlive(pid)).toBe(false);
  const { task } = await team.show(child);
  expect(task).toMatchObject({ status: 'todo', waiting: { kind: 'parents' } });
  expect(task.waiting?.message).toContain('archived unfinished');
});
