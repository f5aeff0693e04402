import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countHere, sleeper } from '#test/backends/support/remote-side.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { agentOf, calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

function longCommand() {
  const command = sleeper();
  const isAlive = () => countHere(command) > 0;
  return { turn: shell(`${command} & wait`), isAlive, started: () => expect.poll(isAlive).toBe(true) };
}

test('a running task goes to another agent with its work, and with nothing private', async () => {
  const sleeping = longCommand();
  const first = inTurn(
    calls('todo', { todos: [{ id: '1', content: 'Check the sources', status: 'pending' }] }),
    { text: 'My private musing', ...calls('write_file', { path: 'draft.md', content: 'Half' }) },
    sleeping.turn,
  );
  let overlapped: boolean | undefined;
  const second = async () => {
    overlapped = sleeping.isAlive();
    return done();
  };
  const team = await startTeam((request) => (agentOf(request) === 'ada' ? first(request) : second()), {
    agents: ['ada', 'bob'],
  });
  const id = await team.create();
  await sleeping.started();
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
  const folder = temporaryFolder();
  const team = await startTeam(
    inTurn(shell('until [ -e go ]; do sleep 0.02; done'), (request) => done(lastText(request))),
  );
  const id = await team.create({ workspace: `dir:${folder}` });
  await expect.poll(() => team.requests.length).toBe(1);
  await team.call('task.comment', { id, body: 'Add a title' });
  writeFileSync(join(folder, 'go'), '');
  expect((await team.until(id, 'done')).task.summary).toContain('Add a title');
});

test('stopping ends the command, and unblocking goes on with a note', async () => {
  const sleeping = longCommand();
  const team = await startTeam(inTurn(sleeping.turn, (request) => done(lastText(request))));
  const id = await team.create();
  await sleeping.started();
  await team.call('task.stop', { id });
  await team.until(id, 'blocked');
  expect(sleeping.isAlive()).toBe(false);
  await team.call('task.unblock', { id, note: 'Skip the wait' });
  expect((await team.until(id, 'done')).task.summary).toContain('Skip the wait');
});

test('archiving stops the run, and its child waits and says why', async () => {
  const sleeping = longCommand();
  const team = await startTeam(() => sleeping.turn);
  const parent = await team.create();
  const child = await team.create({ parents: [parent] });
  await sleeping.started();
  await team.call('task.archive', { id: parent });
  await team.until(parent, 'archived');
  expect(sleeping.isAlive()).toBe(false);
  const { task } = await team.show(child);
  expect(task).toMatchObject({ status: 'todo', waiting: { kind: 'parents' } });
  expect(task.waiting?.message).toContain('archived unfinished');
});
