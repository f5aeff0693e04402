// A worktree's changes are exactly what its merge brings, and nothing in it is lost or merged by accident.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, repositoryWith, textsIn } from '#test/support/folders.ts';
import { done, NO_APPROVALS, shell, startTeam } from '#test/support/team.ts';

const KEY = 'sk-0123456789abcdefghij';
const COMMIT = 'git -c user.name=A -c user.email=a@example.com commit -q';

/** `ada` is in the sandbox and `bob` is not. Each runs the commands in its brief, and tries to finish after each. */
async function teamOn(files: Record<string, string>) {
  const repository = repositoryWith(files);
  const team = await startTeam(
    ({ messages, step }) => {
      const commands: string[] = JSON.parse(/^DO (.*)$/m.exec(messages[0]!.text)![1]!);
      return step % 2 === 0 ? shell(commands[step / 2] ?? 'true') : done();
    },
    { agents: ['ada', 'bob'], config: { bob: NO_APPROVALS } },
  );
  writeFileSync(join(team.folderOf('ada'), '.env'), `MODEL_KEY=key-of-ada\nAPI_KEY=${KEY}\n`);
  const create = (commands: string[], fields: Parameters<typeof team.create>[0] = {}) =>
    team.create({
      body: `DO ${JSON.stringify(commands)}`,
      workspace: `worktree:${repository.path}`,
      ...fields,
    });
  return {
    ...repository,
    team,
    create,
    finish: async (...args: Parameters<typeof create>) =>
      (await team.until(await create(...args), 'done')).task,
    listed: async (id: string) =>
      (await team.call('task.receipt', { id })).files.map(({ path, kind, state }) =>
        state === 'applied' ? `${kind} ${path}` : `${state} ${path}`,
      ),
    rejections: async (id: string) =>
      (await team.show(id)).events.filter(({ kind }) => kind === 'rejected').map(({ detail }) => detail),
    filesOn: (branch: string) => repository.git('ls-tree', '-r', '--name-only', branch).split('\n'),
  };
}

test('a checkout that a kill cut short is made again, and its missing files are not deleted', async () => {
  const { team, git, path, create, listed, filesOn } = await teamOn({ a: '1\n', b: '2\n', c: '3\n' });
  await team.call('board.pause', { paused: true });
  const id = await create(['echo new > d']);
  // As a killed `git worktree add` leaves it: locked, with some files and no index.
  const folder = join(team.home, 'kanban', 'workspaces', id);
  git('worktree', 'add', '--quiet', '--no-checkout', '--lock', '-b', `troupe/${id}`, folder);
  folderWith({ a: '1\n' }, folder);
  folderWith({ [`.git/worktrees/${id}/index.lock`]: '' }, path);
  await team.call('board.pause', { paused: false });

  await team.until(id, 'done');
  expect(filesOn(`troupe/${id}`)).toEqual(['a', 'b', 'c', 'd']);
  expect(await listed(id)).toEqual(['added d']);
});

test('a worktree whose folder was emptied, or whose files were half rewritten, commits no deletions', async () => {
  const { team, path, finish, filesOn } = await teamOn({ a: '1\n', b: '2\n' });
  const [emptied, torn] = await Promise.all([finish(['echo x > x']), finish(['echo y > y'])]);
  rmSync(emptied.workspace!, { recursive: true });
  mkdirSync(emptied.workspace!);
  rmSync(join(torn.workspace!, 'b'));
  folderWith({ 'troupe-rewriting': 'true', 'index.lock': '' }, join(path, '.git/worktrees', torn.id));

  const child = await finish(['true'], { parents: [emptied.id, torn.id] });
  expect(filesOn(`troupe/${child.id}`)).toEqual(['a', 'b', 'x', 'y']);
  await team.call('task.clean', { id: emptied.id });
  expect(filesOn(`troupe/${emptied.id}`)).toEqual(['a', 'b', 'x']);
});

test('a child that leaves its parents’ conflict unresolved is sent back', async () => {
  const { git, finish, rejections } = await teamOn({ a: 'base\n' });
  const parents = (await Promise.all([finish(['echo x > a']), finish(['echo y > a'])])).map(({ id }) => id);
  const { id } = await finish(['true', 'echo both > a'], { parents });
  expect(await rejections(id)).toEqual([expect.stringContaining('Conflict markers are left in: a.')]);
  expect(git('show', `troupe/${id}:a`)).toBe('both');
});

test.each(['ada', 'bob'])('so is %s at a conflict that leaves no markers', async (assignee) => {
  const { finish, rejections, filesOn } = await teamOn({ a: 'base\n', logo: '\0base' });
  const works = ["rm a; printf '\\0x' > logo", "echo y > a; printf '\\0y' > logo"];
  const parents = (await Promise.all(works.map((work) => finish([work])))).map(({ id }) => id);
  const { id } = await finish(['true', 'git rm -q a; git add logo'], { parents, assignee });
  expect(await rejections(id)).toEqual([expect.stringContaining('hold only one side of it: a, logo.')]);
  expect(filesOn(`troupe/${id}`)).toEqual(['logo']);
});

test('a heading’s underline is no conflict marker, and a file can say that it is meant to hold one', async () => {
  const { finish, rejections } = await teamOn({ '.gitattributes': 'sample conflict-marker-size=32\n' });
  const { id } = await finish([`printf 'Heading\\n=======\\n' > a.md; printf '<<<<<<< HEAD\\n' > sample`]);
  expect(await rejections(id)).toEqual([]);
});

test.each([
  ['left untracked', ''],
  ['committed as a link', `git add lib; ${COMMIT} -m link`],
])('a repository that the agent made and %s is sent back, and then its files are merged', async (_, more) => {
  const { finish, rejections, filesOn } = await teamOn({ a: '1\n' });
  const made = `git init -q lib; echo x > lib/x; (cd lib; git add x; ${COMMIT} -m x); ${more}`;
  const { id } = await finish([made, 'rm -rf lib/.git']);
  expect(await rejections(id)).toEqual([expect.stringContaining('lib is a git repository of its own')]);
  expect(filesOn(`troupe/${id}`)).toEqual(['a', 'lib/x']);
});

test('a clean-up does not delete the only copy of a nested repository', async () => {
  const { team, finish } = await teamOn({ a: '1\n' });
  const { id, workspace } = await finish(['true']);
  execFileSync('git', ['init', '--quiet', folderWith({ x: 'only here' }, join(workspace!, 'lib'))]);
  await expect(team.call('task.clean', { id })).rejects.toThrow(
    'only copy of the work in a nested repository: lib',
  );
  expect(existsSync(join(workspace!, 'lib/x'))).toBe(true);
});

async function teamWithSubmodule() {
  const library = repositoryWith({ code: 'v1\n' });
  const made = await teamOn({ a: '1\n' });
  made.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.path, 'lib');
  made.commit();
  return { ...made, library };
}

test('a submodule is there from the start, and a change inside it is sent back', async () => {
  const { finish, rejections, listed } = await teamWithSubmodule();
  const { id, workspace } = await finish(['cp lib/code seen; echo v2 > lib/code', 'echo v1 > lib/code']);
  expect(await rejections(id)).toEqual([expect.stringContaining('The submodule lib has changes of its own')]);
  expect(readFileSync(join(workspace!, 'seen'), 'utf8')).toBe('v1\n');
  expect(await listed(id)).toEqual(['added seen']);
});

test('a commit that exists only in a worktree’s submodule is sent back', async () => {
  const { finish, rejections, listed } = await teamWithSubmodule();
  const { id } = await finish(
    [`echo v2 > lib/code; (cd lib; ${COMMIT} -am v2)`, 'git -C lib checkout -q HEAD~'],
    { assignee: 'bob' },
  );
  expect(await rejections(id)).toEqual([expect.stringContaining('The submodule lib has changes of its own')]);
  expect(await listed(id)).toEqual([]);
});

test('a submodule comes from where the person has it, whatever a branch says, and a merge that moves it holds', async () => {
  const { team, git, path, commit, finish, library, listed } = await teamWithSubmodule();
  const planted = repositoryWith({ code: 'planted\n' });
  const parent = await finish([`git config -f .gitmodules submodule.lib.url ${planted.path}`]);
  library.commit({ code: 'v2\n' });
  git('-C', join(path, 'lib'), 'pull', '--quiet');
  commit();
  git('submodule', '--quiet', 'deinit', 'lib');
  git('submodule', '--quiet', 'init');

  const child = await finish(['cp lib/code seen; git merge -q --no-edit main'], { parents: [parent.id] });
  expect(readFileSync(join(child.workspace!, 'seen'), 'utf8')).toBe('v1\n');
  expect(await listed(child.id)).toEqual(['modified .gitmodules', 'added seen']);
  await team.call('task.reopen', { id: child.id });
  await team.until(child.id, 'done');
  expect(readFileSync(join(child.workspace!, 'lib/code'), 'utf8')).toBe('v2\n');
});

test.each(['ada', 'bob'])(
  'after %s merges main, the files of others are not its changes',
  async (assignee) => {
    const { team, commit, finish, listed, filesOn } = await teamOn({ a: '1\n' });
    const { id } = await finish(
      ['echo own > own', 'git -c user.name=A -c user.email=a@b merge -q --no-edit main'],
      { assignee },
    );
    commit({ theirs: 'of another task\n' });
    await team.call('task.reopen', { id });
    await team.until(id, 'done');

    expect(await listed(id)).toEqual(['added own']);
    await expect(team.call('task.undo', { id, paths: ['theirs'] })).rejects.toThrow('did not change theirs');
    await team.call('task.undo', { id });
    expect(filesOn(`troupe/${id}`)).toEqual(['a', 'theirs']);
  },
);

test('a child lists its parents’ files until they are merged, and a merged task keeps its diff', async () => {
  const { team, git, finish, listed } = await teamOn({ a: '1\n' });
  const [one, two] = await Promise.all([finish(['echo 1 > one']), finish(['echo 2 > two'])]);
  const { id } = await finish(['echo 3 > own'], { parents: [one.id, two.id] });
  expect(await listed(id)).toEqual(['added one', 'added own', 'added two']);
  for (const parent of [one, two]) git('merge', '--quiet', '--no-ff', '--no-edit', `troupe/${parent.id}`);

  expect(await listed(id)).toEqual(['added own']);
  expect(await listed(one.id)).toEqual(['added one']);
  expect(await team.call('task.diff', { id: one.id, path: 'one' })).toEqual({
    kind: 'patch',
    patch: '--- /dev/null\n+++ b/one\n@@ -0,0 +1,1 @@\n+1\n',
  });
});

test('an undo is a commit that also takes the file out of a child, and a redo brings it back', async () => {
  const { team, git, finish, listed, filesOn } = await teamOn({ a: 'the first text\n' });
  const { id, workspace } = await finish(['echo bad > bad; mv a b']);
  const child = await finish(['echo own > own'], { parents: [id] });

  expect(await team.call('task.undo', { id, paths: ['bad'] })).toEqual({ undone: ['bad'], conflicts: [] });
  expect(git('log', '-1', '--format=%s', `troupe/${id}`)).toBe('Undo bad');
  expect(await listed(id)).toEqual(['moved b', 'undone bad']);
  expect(filesOn(`troupe/${child.id}`)).toEqual(['b', 'own']);
  await team.call('task.undo', { id });
  expect(textsIn(workspace!)).toEqual({ a: 'the first text\n' });

  expect((await team.call('task.redo', { id })).redone).toEqual(['a', 'b']);
  folderWith({ bad: 'the person’s\n' }, workspace!);
  expect(await team.call('task.redo', { id })).toEqual({
    redone: [],
    conflicts: [{ path: 'bad', reason: 'edited' }],
  });
  await team.call('task.redo', { id, force: true });
  expect(filesOn(`troupe/${child.id}`)).toEqual(['b', 'bad', 'own']);
  expect(git('show', `troupe/${id}~:bad`)).toBe('the person’s');
  expect((await team.call('task.receipt', { id })).canRedo).toBe(false);
});

test('ignored files and caches are neither listed nor merged, unless the repository keeps such a folder', async () => {
  const { finish, listed, filesOn } = await teamOn({
    '.gitignore': '.env\ndist/\n',
    'old/node_modules/kept': '1\n',
  });
  const { id, workspace } = await finish([
    'mkdir -p dist new/node_modules; touch .env dist/out new/node_modules/x new/own old/node_modules/more',
  ]);
  expect(await listed(id)).toEqual(['added new/own', 'added old/node_modules/more']);
  expect(filesOn(`troupe/${id}`)).toEqual([
    '.gitignore',
    'new/own',
    'old/node_modules/kept',
    'old/node_modules/more',
  ]);

  folderWith({ 'by hand': 'uncommitted\n' }, workspace!);
  expect(await listed(id)).toContain('added by hand');
});

test('a known secret is sent back, in a file, a message and a commit that it has been taken out of', async () => {
  const { git, finish, rejections } = await teamOn({ a: '1\n' });
  const base = git('rev-parse', 'HEAD');
  const { id } = await finish([
    `printf %s%s ${KEY.slice(0, 8)} ${KEY.slice(8)} > config`,
    `git add config; ${COMMIT} -F config; echo none > config`,
    `git reset -q ${base}`,
  ]);
  expect(await rejections(id)).toEqual([
    expect.stringContaining('The value of the secret API_KEY is written in: config.'),
    expect.stringMatching(`A commit message on this branch has[^]+in: config.+with: git reset ${base}`),
  ]);
  expect(git('log', '--patch', `troupe/${id}`)).not.toContain(KEY);
});

test.each(['ada', 'bob'])(
  'when %s checks out the person’s branch, that branch stays where it is',
  async (assignee) => {
    const { git, finish, rejections, filesOn } = await teamOn({ a: '1\n' });
    git('branch', 'experiment');
    const { id } = await finish(
      [
        `touch first; git add first; ${COMMIT} -m first; git checkout -q experiment; touch second`,
        'git checkout -q -',
      ],
      { assignee },
    );
    expect(await rejections(id)).toEqual([expect.stringContaining('has commits that would be lost')]);
    expect(filesOn(`troupe/${id}`)).toEqual(['a', 'first', 'second']);

    const other = await finish(['git checkout -q experiment; touch third'], { assignee });
    expect([filesOn('experiment'), filesOn(`troupe/${other.id}`)]).toEqual([['a'], ['a', 'third']]);
  },
);

test('an unfinished rebase is sent back, and going on with it opens no editor', async () => {
  const { team, git, commit, finish, rejections } = await teamOn({ a: 'base\n' });
  git('config', 'core.editor', 'sleep 600 #');
  const { id } = await finish([
    'echo own > a',
    'git rebase main; echo both > a; git add a',
    'git rebase --continue',
  ]);
  commit({ a: 'theirs\n' });
  await team.call('task.reopen', { id });
  await team.until(id, 'done');
  expect(await rejections(id)).toEqual([expect.stringContaining('A rebase is under way')]);
  expect([git('show', `troupe/${id}:a`), git('rev-parse', `troupe/${id}~`)]).toEqual([
    'both',
    git('rev-parse', 'main'),
  ]);
});

test('what the person left uncommitted can be restored after the next run has deleted it', async () => {
  const { team, git, finish } = await teamOn({ a: '1\n' });
  const { id, workspace } = await finish(['true', 'rm notes']);
  folderWith({ notes: 'the person’s\n' }, workspace!);
  await team.call('task.reopen', { id });
  await team.until(id, 'done');
  expect(textsIn(workspace!)).toEqual({ a: '1\n' });
  git('-C', workspace!, 'restore', '--source', 'refs/worktree/before-run', 'notes');
  expect(textsIn(workspace!)).toEqual({ a: '1\n', notes: 'the person’s\n' });
});
