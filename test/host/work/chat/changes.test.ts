import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { LIMITS } from '#shared/workspace.ts';
import { folderWith, textsIn, versionsIn } from '#test/support/folders.ts';
import { calls, makeHome, shell, startTeam } from '#test/support/team.ts';

/** Runs the person's message when it starts with `$`, or with `&` in the background. */
const obeying: Script = ({ messages }) => {
  const since = messages.slice(messages.findLastIndex(({ role }) => role !== 'user') + 1);
  const [, how, command = ''] = /^([$&]) (.*)$/m.exec(since.map(({ text }) => text).join('\n')) ?? [];
  return how ? calls('terminal', { command, background: how === '&' }) : { text: 'Right.' };
};

async function chatThatEdited() {
  const team = await startTeam(obeying);
  const folder = folderWith({ a: '0\n' }, join(team.folderOf('ada'), 'workspace'));
  const { id: session } = (await team.chat('$ echo 1 > a')).session;
  await team.chat('$ echo 2 > a; echo 2 > b', { session });
  return { ...team, folder, session, at: { profile: 'ada', session } };
}

test('the command line shows, undoes and redoes a chat turn by turn', async () => {
  const { cli, folder, session } = await chatThatEdited();
  const sessions = (verb: string) => cli.text(['-p', 'ada', 'sessions', verb, session]);

  expect(await sessions('diff')).toMatch(/^Turn \d+,.*\n--- a\/a\n[^]*-0\n\+1\n\nTurn \d+,[^]*-1\n\+2\n/);
  expect(await sessions('undo')).toBe('Undone: a\nUndone: b\n');
  expect(textsIn(folder)).toEqual({ a: '1\n' });
  await sessions('undo');
  expect(textsIn(folder)).toEqual({ a: '0\n' });
  expect(await sessions('redo')).toBe('Redone: a\n');
  await sessions('redo');
  expect(textsIn(folder)).toEqual({ a: '2\n', b: '2\n' });
});

test('the agent is told once of an undo, and of its redo', async () => {
  const { call, chat, requests, at } = await chatThatEdited();
  const heard = async () => {
    await chat('Hello', at);
    return requests
      .at(-1)!
      .messages.map(({ text }) => text)
      .join('\n');
  };

  await call('session.undo', at);
  await heard();
  expect((await heard()).match(/undid your changes.*\n- a\n- b/g)).toHaveLength(1);
  await call('session.redo', at);
  expect(await heard()).toContain('are there again');
});

test('a chat is undone after its agent is renamed', async () => {
  const { call, folderOf, session } = await chatThatEdited();
  await call('profile.rename', { profile: 'ada', name: 'bea' });

  await call('session.undo', { profile: 'bea', session });
  expect(textsIn(join(folderOf('bea'), 'workspace'))).toEqual({ a: '1\n' });
});

test('deleting a chat leaves its files, and drops their versions', async () => {
  const { call, home, folder, at } = await chatThatEdited();
  await call('session.delete', at);

  expect(textsIn(folder)).toEqual({ a: '2\n', b: '2\n' });
  expect(versionsIn(home)).toEqual([]);
});

test('a chat that only reads records nothing', async () => {
  const team = await startTeam(({ step }) =>
    step === 0 ? calls('read_file', { path: 'a' }) : { text: 'Read.' },
  );
  folderWith({ a: '0' }, join(team.folderOf('ada'), 'workspace'));

  expect((await team.chat('Read it')).reply).toBe('Read.');
  expect(existsSync(join(team.home, 'kanban', 'versions'))).toBe(false);
});

test('deleting a file that was too large to record asks first', async () => {
  const team = await startTeam(obeying);
  const folder = folderWith({ huge: '' }, join(team.folderOf('ada'), 'workspace'));
  truncateSync(join(folder, 'huge'), LIMITS.folderBytes + 1);

  expect((await team.chat('$ rm *')).waitingOn).toMatchObject({ kind: 'approval' });
  expect(existsSync(join(folder, 'huge'))).toBe(true);
});

test('what a background process deletes after the turn can be restored', async () => {
  const { call, chat, folder, at } = await chatThatEdited();
  await chat('& until [ -e go ]; do sleep 0.02; done; rm b go', at);
  folderWith({ go: '' }, folder);
  await expect.poll(() => call('process.list', {})).toEqual([]);

  await call('session.undo', { ...at, turn: (await call('session.changes', at)).at(-1)!.turn, paths: ['b'] });
  expect(textsIn(folder)).toEqual({ a: '2\n', b: '2\n' });
});

test('what a process that was left with `&` deletes after the turn can be restored', async () => {
  const { call, chat, folder, at } = await chatThatEdited();
  await chat('$ (until [ -e go ]; do sleep 0.02; done; rm b go) >/dev/null 2>&1 &', at);
  folderWith({ go: '' }, folder);
  await expect.poll(() => existsSync(join(folder, 'go'))).toBe(false);
  await expect.poll(() => call('session.changes', at)).toHaveLength(3);

  await call('session.undo', { ...at, turn: (await call('session.changes', at)).at(-1)!.turn, paths: ['b'] });
  expect(textsIn(folder)).toEqual({ a: '2\n', b: '2\n' });
});

test('a turn whose host was killed is undone', async () => {
  const { cli, folderOf } = await makeHome(() => shell('rm a; sleep 600'));
  const folder = folderWith({ a: 'mine' }, join(folderOf('ada'), 'workspace'));
  const running = cli.start(['-p', 'ada', 'chat', '-q', 'Tidy up']);
  await expect.poll(() => existsSync(join(folder, 'a'))).toBe(false);
  const [session] = await cli.json<{ id: string }[]>(['-p', 'ada', 'sessions', 'list']);
  running.child.kill('SIGKILL');
  await running.ended;

  expect(await cli.text(['-p', 'ada', 'sessions', 'undo', session!.id])).toBe('Undone: a\n');
  expect(textsIn(folder)).toEqual({ a: 'mine' });
});
