import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { asTold, folderWith, repositoryWith, textsIn, told } from '#test/support/folders.ts';
import { calls, done, inTurn, shell, startTeam } from '#test/support/team.ts';

const LATE_KEY = 'latersavedkey0123456789';

const SCRIPTS = {
  Write: inTurn(
    shell(`echo ${LATE_KEY} > notes.md; mkdir node_modules; ln -s notes.md link`),
    calls('kanban_complete', { summary: 'Wrote it.', artifacts: ['notes.md'] }),
  ),
  Paint: inTurn(calls('clarify', { question: 'Which colour?' }), ({ messages }) => done(messages[2]!.text)),
  Other: inTurn(done()),
};

const team = () =>
  startTeam((request) => {
    const title = /^# Task \w+: (\w+)/.exec(request.messages[0]!.text)![1] as keyof typeof SCRIPTS;
    return SCRIPTS[title](request);
  });

test('a team’s board joins another with its files and questions, and its work goes on only when started', async () => {
  const from = await team();
  const attachments = [join(folderWith({ 'brief.txt': 'Be brief.' }), 'brief.txt')];
  const written = await from.create({ title: 'Write', body: LATE_KEY, checks: ['true'], attachments });
  const asking = await from.create({ title: 'Paint', parents: [written] });
  await from.until(asking, 'blocked');
  await from.call('board.pause', { paused: true });
  const ready = await from.create({ title: 'Other', idempotencyKey: 'once' });
  const later = await from.create({ title: 'Other', parents: [ready] });
  await from.call('task.comment', { id: ready, body: 'In euros.' });
  await from.call('secret.set', { profile: 'ada', key: 'LATE_KEY', value: LATE_KEY });
  folderWith({ '.env': 'TOKEN=key-in-a-workspace' }, join(from.home, 'kanban/workspaces', written));

  const file = join(temporaryFolder(), 'team.tar.gz');
  expect(await from.call('archive.export', { file, board: false })).toMatchObject({ tasks: 0 });
  const { tasks, leftOut } = await from.call('archive.export', { file, replace: true });
  expect(tasks).toBe(4);
  expect(leftOut.flatMap(({ agent, names }) => (agent ? [] : names))).toEqual(
    ['.env', 'link', 'node_modules'].map((name) => `kanban/workspaces/${written}/${name}`),
  );
  expect(gunzipSync(readFileSync(file)).toString('latin1')).not.toMatch(/savedkey0123|key-in-a-workspace/);

  const to = await team();
  await to.until(await to.create({ title: 'Other', checks: ['true'], idempotencyKey: 'once' }), 'done');
  const preview = await to.call('archive.preview', { file });
  expect(await to.call('archive.import', { file })).toEqual(preview);
  expect(preview).toMatchObject({
    boards: [{ counts: { tasks: 4, links: 2, comments: 1, runs: 2, workspaces: 1, attachments: 1 } }],
    paused: 1,
  });
  const workspace = join(to.home, 'kanban/workspaces', written);
  expect(await to.show(written)).toMatchObject({
    task: { status: 'done', assignee: 'ada-2', summary: 'Wrote it.', workspace },
    runs: [{ profile: 'ada-2', outcome: 'completed', artifacts: [expect.stringContaining(to.home)] }],
  });
  expect(textsIn(workspace)).toEqual({ 'notes.md': '[secret:LATE_KEY]\n' });
  expect((await to.show(ready)).task.waiting?.message).toContain('Imported from an archive');

  await to.call('secret.set', { profile: 'ada-2', key: 'MODEL_KEY', value: 'another' });
  const [question] = await to.call('inbox.list', {});
  expect(question).toMatchObject({ task: asking, profile: 'ada-2', message: 'Which colour?' });
  await to.call('inbox.answer', { id: question!.id, text: 'Green' });
  expect((await to.until(asking, 'done')).task.summary).toContain('Green');
  expect(await to.call('hermes.startTasks', {})).toEqual([ready]);
  await to.until(later, 'done');

  const again = await to.call('archive.import', { file });
  expect([again.boards, again.leftOut.at(-1)?.names]).toEqual([[], ['kanban.db']]);
});

test('an imported check is no longer marked to run outside the sandbox', async () => {
  const [from, to] = [await startTeam(asTold), await startTeam(asTold)];
  const { id } = await from.call('task.create', { title: 'Check', unsandboxedChecks: ['true'] });
  const file = join(temporaryFolder(), 'team.tar.gz');
  await from.call('archive.export', { file });
  await to.call('archive.import', { file });
  expect((await to.call('task.receipt', { id })).checks).toMatchObject([
    { command: 'true', unsandboxed: false },
  ]);
});

test('a task’s repository and key files go along only with the secrets, and then still work', async () => {
  const from = await startTeam(asTold);
  const commit = 'git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm First; git gc -q';
  const id = await from.create(told(`echo ${LATE_KEY} > .npmrc; ${commit}; mkdir empty`));
  const { task } = await from.until(id, 'done');
  folderWith({ 'windows.txt': Buffer.from(`\uFEFF${LATE_KEY}`, 'utf16le') }, task.workspace!);
  await from.call('secret.set', { profile: 'ada', key: 'LATE_KEY', value: LATE_KEY });

  async function moved(secrets: boolean): Promise<string> {
    const [file, to] = [join(temporaryFolder(), 'team.tar.gz'), await startTeam(asTold)];
    await from.call('archive.export', { file, secrets });
    await to.call('archive.import', { file });
    return (await to.show(id)).task.workspace!;
  }
  expect(readdirSync(await moved(false))).toEqual(['empty']);
  const cwd = await moved(true);
  expect(execFileSync('git', ['show', 'HEAD:.npmrc'], { cwd, encoding: 'utf8' })).toBe(`${LATE_KEY}\n`);
});

test('a worktree’s task goes on in its new home, though its repository and agent are named in .env', async () => {
  const { path } = repositoryWith({ base: '0\n' });
  const [agents, assignee] = [['the-researcher'], 'the-researcher'];
  const script = inTurn(shell('echo 1 > first'), done(), shell('echo 2 > second'), done());
  const from = await startTeam(script, { agents });
  const id = await from.create({ assignee, workspace: `worktree:${path}`, reviewer: 'me' });
  const old = (await from.until(id, 'review')).task.workspace!;
  await from.call('secret.set', { profile: assignee, key: 'PROJECT', value: path });
  await from.call('secret.set', { profile: assignee, key: 'BOT_NAME', value: assignee });
  const file = join(temporaryFolder(), 'team.tar.gz');
  const { leftOut } = await from.call('archive.export', { file, secrets: true });
  expect(leftOut.flatMap(({ names }) => names)).toEqual([path, old]);

  const to = await startTeam(script);
  await to.call('archive.import', { file });
  await to.call('config.set', { profile: 'default', values: { 'kanban.failure_limit': 1 } });
  await to.call('task.requestChanges', { id, reason: 'More.' });
  expect((await to.until(id, 'blocked')).task.waiting?.message).toContain(`is still checked out in ${old}`);
  rmSync(old, { recursive: true });
  await to.call('task.unblock', { id });
  const { task } = await to.until(id, 'review');
  expect(textsIn(task.workspace!)).toEqual({ base: '0\n', first: '1\n', second: '2\n' });
});
