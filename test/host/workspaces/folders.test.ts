import { existsSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { LIMITS } from '#shared/workspace.ts';
import { asTold, folderWith, textsIn, told } from '#test/support/folders.ts';
import { makeHome, NO_APPROVALS, startTeam, UNCONFINED } from '#test/support/team.ts';

test('two tasks never work in one folder at once, by any path to it, unless one is told to share', async () => {
  const folder = folderWith({ 'inner/a': '' });
  const link = join(folderWith({}), 'link');
  symlinkSync(folder, link);
  const team = await startTeam(asTold);
  const first = await team.create({
    ...told('until [ -e go ]; do sleep 0.05; done'),
    workspace: `dir:${folder}`,
  });
  await team.until(first, 'running');
  const second = await team.create({ ...told('true'), workspace: `dir:${link}/inner` });

  expect((await team.show(second)).task.waiting).toMatchObject({ kind: 'workspace' });
  await expect(team.call('task.undo', { id: second })).rejects.toThrow(
    `Task ${first} is working in that folder`,
  );
  await team.create({ ...told('touch go'), workspace: `shared:${folder}` });
  await team.until(second, 'done');
});

test('attachments are copies that the agent can read, and one that is too large makes no task', async () => {
  const folder = folderWith({ 'a/notes.md': '\uFEFF# First', 'b/notes.md': 'Second', big: '' });
  truncateSync(join(folder, 'big'), LIMITS.attachmentBytes + 1);
  const team = await startTeam(asTold);
  await expect(team.create({ attachments: [join(folder, 'big')] })).rejects.toThrow('larger than 25 MB');
  await expect(team.create({ attachments: [folder] })).rejects.toThrow('is not a file');
  await expect(team.create({ attachments: [join(team.home, 'kanban.db')] })).rejects.toThrow(
    'cannot be attached',
  );
  expect(await team.call('task.list', {})).toEqual([]);

  const fields = {
    ...told('true'),
    idempotencyKey: 'k',
    attachments: ['a', 'b'].map((it) => join(folder, it, 'notes.md')),
  };
  const id = await team.create(fields);
  await team.create(fields);
  rmSync(folder, { recursive: true });
  await team.until(id, 'done');

  const { files } = await team.call('task.files', { id });
  expect(files.map(({ path }) => path)).toEqual(['notes-2.md', 'notes.md']);
  for (const { location } of files) expect(team.requests[0]!.messages[0]!.text).toContain(location);
  expect(await team.call('task.preview', { id, area: 'attachments', path: 'notes.md' })).toEqual({
    kind: 'markdown',
    text: '# First',
    cut: false,
  });
});

test('a preview stays inside the workspace, and shows no secret', async () => {
  const outside = folderWith({ private: 'mine' });
  const team = await startTeam(asTold, { config: { ada: NO_APPROVALS } });
  const id = await team.create(told(`ln -s ${outside} out; cp "$TROUPE_HOME/.env" keys; mkfifo pipe`));
  await team.until(id, 'done');
  const preview = (path: string) => team.call('task.preview', { id, area: 'workspace', path });

  await expect(preview('out/private')).rejects.toThrow('not inside');
  await expect(preview('../../../config.yaml')).rejects.toThrow('not inside');
  await expect(preview('pipe')).rejects.toThrow('has no file pipe');
  expect(await preview('keys')).toMatchObject({ text: 'MODEL_KEY=[secret:MODEL_KEY]\n' });
  expect(JSON.stringify(await team.call('task.diff', { id, path: 'keys' }))).not.toContain('key-of-default');
});

test.each([
  ['gbk', '姓名,城市\n张三,北京\n李四,上海\n'],
  ['latin1', 'name,city\nJosé,São Paulo\nRenée,Zürich\n'],
])('a table in %s is previewed, compared and checked as text', async (encoding, text) => {
  const source = iconv.encode(text, encoding).toString('base64');
  const team = await startTeam(asTold);
  const id = await team.create({
    ...told(`echo ${source} | base64 -d > a.csv; echo copied`),
    checks: ['cat a.csv'],
  });
  await team.until(id, 'done');

  expect(await team.call('task.preview', { id, area: 'workspace', path: 'a.csv' })).toMatchObject({ text });
  const patch = expect.stringContaining(`+${text.split('\n')[1]}`);
  expect(await team.call('task.diff', { id, path: 'a.csv' })).toMatchObject({ patch });
  expect((await team.call('task.receipt', { id })).checks[0]?.result?.output).toBe(text.trim());
});

test('nothing is deleted until a clean-up, which touches only folders that Troupe made and nobody needs', async () => {
  const [mine, linked] = [folderWith({ a: 'mine' }), folderWith({ b: 'mine' })];
  const team = await startTeam(asTold, { config: { ada: UNCONFINED } });
  const scratch = await team.create(told(`echo kept > result; ln -s ${linked} link`));
  const inDir = await team.create({ ...told('echo new > made'), workspace: `dir:${mine}` });
  const swapped = await team.create(
    told(`cd ..; rmdir "$TROUPE_KANBAN_TASK"; ln -s ${linked} "$TROUPE_KANBAN_TASK"`),
  );
  const child = await team.create({ parents: [scratch], assignee: null });
  const [{ task }] = await Promise.all([
    team.until(scratch, 'done'),
    team.until(inDir, 'done'),
    team.until(swapped, 'done'),
  ]);
  await team.call('task.archive', { id: scratch });
  expect(textsIn(task.workspace!)).toMatchObject({ result: 'kept\n' });

  await expect(team.call('task.clean', { id: child })).rejects.toThrow(
    'only a task that is done or archived',
  );
  await expect(team.call('task.clean', { id: scratch })).rejects.toThrow(`Task ${child} still needs`);
  await team.call('task.archive', { id: child });
  expect(await team.call('task.clean', { id: scratch })).toEqual({ removed: [task.workspace] });
  expect(await team.call('task.diff', { id: scratch, path: 'result' })).toEqual({ kind: 'dropped' });
  expect(await team.call('task.diff', { id: inDir, path: 'made' })).toMatchObject({ kind: 'patch' });

  for (const id of [inDir, swapped]) expect(await team.call('task.clean', { id })).toEqual({ removed: [] });
  expect([textsIn(mine), textsIn(linked)]).toEqual([{ a: 'mine', made: 'new\n' }, { b: 'mine' }]);
  expect(textsIn(join(team.home, 'kanban/versions'))).toEqual({});
  expect(existsSync(task.workspace!)).toBe(false);
});

test('the command line makes a checked task with an attachment, and shows, undoes and cleans its work', async () => {
  const cwd = folderWith({ 'brief.txt': 'Hello', 'site/a': 'old\n' });
  const { cli, attach } = await makeHome(asTold);
  const team = await attach();
  const options = [
    '--assignee',
    'ada',
    '--workspace',
    'dir:site',
    '--attach',
    'brief.txt',
    '--check',
    'grep new a',
  ];
  const { id } = await cli.json<{ id: string }>(
    ['kanban', 'create', 'Job', '--body', told('echo new > a').body, ...options],
    { cwd },
  );
  await team.until(id, 'done');

  expect(await cli.text(['kanban', 'show', id])).toMatch(
    /checks passed\n +exit 0 +grep new a\n +1 file changed\n +modified a\n.*tokens/,
  );
  expect(await cli.text(['kanban', 'diff', id])).toContain('-old\n+new\n');
  await cli.text(['kanban', 'attach', id, 'site/a'], { cwd });
  await cli.text(['kanban', 'detach', id, 'brief.txt']);
  expect(await cli.json(['kanban', 'files', id])).toMatchObject([
    { area: 'workspace', path: 'a' },
    { area: 'attachments', path: 'a' },
  ]);
  expect(await cli.text(['kanban', 'checks', id, 'make test'])).toBe('not run  make test\n');
  expect(await cli.refusal(['kanban', 'merge', id])).toContain('has no branch');
  folderWith({ 'site/a': 'mine\n' }, cwd);
  expect(await cli.refusal(['kanban', 'undo', id])).toContain('Nothing was undone: a has been changed since');
  expect(await cli.text(['kanban', 'clean', id])).toContain(join('attachments', id));
});

test('spaces around a folder are dropped, and the command line warns of one that is not there', async () => {
  const folder = folderWith({ 'odd /a': '' });
  const team = await startTeam(asTold);
  const workspaceOf = async (typed: string) =>
    (await team.call('task.create', { title: 'A job', workspace: `dir:${typed}` })).workspace;
  expect(await workspaceOf(` ${folder} `)).toBe(folder);
  expect(await workspaceOf(`${folder}/odd `)).toBe(`${folder}/odd `);
  const { stderr } = await team.cli.run(['kanban', 'create', 'Job', '--workspace', `dir:${folder}/tpyo`]);
  expect(stderr).toContain(`There is no folder ${folder}/tpyo`);
});
