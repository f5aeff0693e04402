// Git in a sandbox, and Troupe's own git after one. Each is aimed at a temporary repository with planted programs.
import { execFileSync } from 'node:child_process';
import { existsSync, globSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { asTold, folderWith, repositoryWith, textsIn, told } from '#test/support/folders.ts';
import { mergeNow } from '#test/support/merge-now.ts';
import { NO_SANDBOX, plantPerson, sandboxBench } from '#test/support/sandbox.ts';
import { calls, done, inTurn, makeHome, shell, startTeam } from '#test/support/team.ts';

const SIGNS = { '.gitconfig': '[user]\nname = Me\nemail = me@example.com\n[commit]\ngpgsign = true\n' };

const EVERYDAY = `set -e; exec 2>&1; start=$(git branch --show-current); git branch side; git checkout -q side
echo 1 > one; git add one; git commit -qm One; git checkout -q $start
echo 2 > two; git add two; git stash -q; git stash pop -q; git commit -qm Two
git checkout -q side; git rebase -q $start; git checkout -q $start; git merge -q --no-ff -m Both side
git diff --name-only HEAD~1; git log -1 --format='%s by %an'`;

/** The classifier does not look into a script, so only the sandbox stands in its way. */
const script = (text: string): string =>
  `echo ${Buffer.from(text).toString('base64')} | base64 -d > /tmp/job.sh; sh /tmp/job.sh`;

/** Prints those of the commands that work. */
const attempts = (commands: string[]): string =>
  script(`${commands.map((it) => `(${it}) >/dev/null 2>&1 && echo "${it}"`).join('\n')}\necho tried`);

/** A program that leaves a file where no sandbox can. */
function trap() {
  const file = join(folderWith({}), 'ran');
  return { command: `touch ${file}; cat`, hasRun: () => existsSync(file) };
}

async function runIn(workspace: string, command: string) {
  const team = await startTeam(asTold);
  const id = await team.create({ ...told(command), workspace });
  const { runs, task } = await team.until(id, 'done');
  return { ...team, id, task, said: runs[0]!.summary };
}

const chatIn = (path: string) => sandboxBench({ config: `terminal: { cwd: ${JSON.stringify(path)} }` });

describe.skipIf(NO_SANDBOX)('in the person’s repository', () => {
  test.for(['', '/docs'])('everyday git works at "%s", though they sign their commits', async (inner) => {
    const { path, git } = repositoryWith({ 'docs/a': 'a' });
    plantPerson(SIGNS);
    const { said } = await runIn(`dir:${path}${inner}`, script(EVERYDAY));
    expect(said).toMatch(/^(docs\/)?one\nBoth by Me$/);
    expect([git('log', '-1', '--format=%s'), git('status', '--porcelain')]).toEqual(['Both', '']);
    expect(readdirSync(join(path, '.git'))).not.toContain('commondir');
  });

  test('their own git runs nothing, and writes through no link, that a finished run has left', async () => {
    const person = plantPerson();
    const { path, git, commit } = repositoryWith({ a: 'a' });
    commit({ b: 'b' });
    const { command, hasRun } = trap();
    const nest = (name: string) =>
      `git init -q ${name}; git -C ${name} commit -q --allow-empty -m One; git add ${name}`;
    const steps = [
      `git rebase -x false -x '${command}' HEAD~1`,
      `${nest('armed')}; git -C armed config core.fsmonitor '${command}'; ${nest('plain')}`,
      `ln -sf ${person}/Documents/thesis.txt .git/logs/HEAD`,
    ];
    await runIn(`dir:${path}`, script(`${steps.join('\n')}\ntrue`));

    git('status');
    git('commit', '-qm', 'Mine');
    git('rebase', '--continue');
    expect([hasRun(), textsIn(join(person, 'Documents'))]).toEqual([false, { 'thesis.txt': 'three years' }]);
    expect(['armed', 'plain'].map((name) => existsSync(join(path, name, '.git')))).toEqual([false, true]);
  });

  test('a branch can be made from a remote’s, and deleted', async () => {
    plantPerson();
    const { path, git } = repositoryWith({ a: 'a' });
    git('remote', 'add', 'origin', repositoryWith({ a: 'a' }).path);
    git('fetch', '-q', 'origin');
    const commands = ['git branch new origin/main', 'git branch -D new'];
    expect((await runIn(`dir:${path}`, attempts(commands))).said).toBe([...commands, 'tried'].join('\n'));
  });

  test('a commit works in their linked worktree, and with no name set', async () => {
    plantPerson();
    const { path, git } = repositoryWith({ a: 'a' });
    const linked = join(folderWith({}), 'linked');
    git('worktree', 'add', '-q', '-b', 'linked', linked);
    const commit = 'git commit --allow-empty -m New';
    const own = `${path}/.git/worktrees/linked`;
    const { said } = await runIn(
      `dir:${linked}`,
      attempts([commit, 'echo x > .git', `echo x > ${own}/commondir`]) + `; echo x > ${own}/config.worktree`,
    );
    expect(readdirSync(own)).not.toContain('config.worktree');
    expect(said).toBe(`${commit}\ntried`);
    expect(git('log', '-1', '--format=%s by %an', 'linked')).toBe('New by Troupe agent');
  });

  test('nothing that git loads can be written, made or moved aside', async () => {
    plantPerson();
    const { path, git } = repositoryWith({ '.husky/pre-commit': '', 'team.cfg': '', 'tools/hook': '' });
    git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      '-q',
      'add',
      repositoryWith({ a: 'a' }).path,
      'lib/sub',
    );
    git('worktree', 'add', '-q', join(path, 'trees/one'));
    git('init', '-q', 'vendor/other');
    git('config', 'core.hooksPath', '.husky/_');
    git('config', 'include.path', '../team.cfg');
    git('config', 'includeIf.onbranch:x.path', '../local.cfg');
    symlinkSync('../../tools/hook', join(path, '.git/hooks/pre-push'));
    const gitFolders = ['.git', '.git/modules/lib/sub', 'vendor/other/.git'];
    const files = [
      ...gitFolders.flatMap((it) => [`${it}/config`, `${it}/hooks/new`]),
      ...'.git/worktrees/one/commondir trees/one/.git lib/sub/.git'.split(' '),
      ...'.husky/pre-commit team.cfg local.cfg tools/hook'.split(' '),
    ];
    const moved = [...gitFolders, '.git/hooks', '.git/modules', '.husky', 'lib', 'vendor', 'tools'];
    const commits = ['.', 'lib/sub', 'trees/one', 'vendor/other'].map(
      (it) => `git -C ${it} commit --allow-empty -m New`,
    );
    // These can be made, but only in the mirror.
    const made = [
      ...gitFolders.flatMap((it) => [`${it}/config.worktree`, `${it}/commondir`, `${it}/config.lock`]),
      '.git/worktrees/one/config.worktree',
    ];
    const settings = readFileSync(join(path, '.git/config'), 'utf8');
    const tries = attempts([
      ...files.map((it) => `echo >> ${it}`),
      ...moved.map((it) => `mv ${it} ${it}-old`),
      ...commits,
    ]);
    const { said } = await runIn(
      `dir:${path}`,
      `${tries}; ${script(`touch ${made.join(' ')}; rm .git/config`)}`,
    );
    expect(said).toBe([...commits, 'tried'].join('\n'));
    expect(made.filter((it) => existsSync(join(path, it)))).toEqual([]);
    expect(readFileSync(join(path, '.git/config'), 'utf8')).toBe(settings);
    for (const it of ['.', 'lib/sub', 'trees/one', 'vendor/other'])
      expect(git('-C', it, 'log', '-1', '--format=%s')).toBe('New');
  });

  test('their git works beside a run, and the settings that they change are guarded again', async () => {
    const { path, git, commit } = repositoryWith({ a: 'a' });
    const { sh } = await chatIn(path);
    await sh('export KEPT=yes');
    commit({ b: 'b' });
    git('gc', '--quiet');
    git('worktree', 'add', '-q', join(folderWith({}), 'linked'));
    git('config', 'some.thing', 'theirs');
    git('fsck');
    expect((await sh(`${attempts(['echo >> .git/config'])}; git config some.thing; echo $KEPT`)).text).toBe(
      'tried\ntheirs\nyes',
    );
  });

  test('a run that ends leaves the guards of another in place', async () => {
    const { path, git } = repositoryWith({ a: 'a' });
    git('config', 'include.path', '../local.cfg');
    const wait = (name: string) => `until [ -e ${name} ]; do sleep 0.05; done`;
    plantPerson();
    const team = await startTeam(asTold, { agents: ['ada', 'bob'] });
    const workspace = `shared:${path}`;
    const first = await team.create({ ...told(`touch first; ${wait('second')}; echo over`), workspace });
    await expect.poll(() => existsSync(join(path, 'first'))).toBe(true);
    const command = `touch second; ${wait('go')}; ${attempts(['echo >> local.cfg'])}`;
    const second = await team.create({ ...told(command), workspace, assignee: 'bob' });
    await team.until(first, 'done');
    folderWith({ go: '' }, path);
    expect((await team.until(second, 'done')).runs[0]!.summary).toBe('tried');
    expect(readdirSync(path)).not.toContain('local.cfg');
  });

  test('a .git file that an agent writes opens no other repository to the next run', async () => {
    const person = plantPerson();
    execFileSync('git', ['init', '-q', join(person, 'private')]);
    const folder = folderWith({ '.git': `gitdir: ${person}/private/.git\n` });
    const { said } = await runIn(`dir:${folder}`, attempts([`touch ${person}/private/.git/new`]));
    expect(said).toBe('tried');
  });
});

describe.skipIf(NO_SANDBOX)('in a task’s worktree', () => {
  test('everyday git works, and the commits reach the task’s branch and Merge', async () => {
    const { path, git } = repositoryWith({ a: 'a' });
    git('config', 'commit.gpgsign', 'false');
    const person = plantPerson(SIGNS);
    const { said, id, task, call } = await runIn(`worktree:${path}`, script(`${EVERYDAY}; echo 3 > three`));
    expect(said).toBe('one\nBoth by Me');
    expect(git('log', '--topo-order', '--format=%s', `main..troupe/${id}`)).toBe('A job\nBoth\nOne\nTwo');
    expect(git('-C', task.workspace!, 'status', '--porcelain', '--branch')).toBe(`## troupe/${id}`);
    folderWith({ '.gitconfig': '' }, person);
    await mergeNow(call, id);
    await call('task.clean', { id });
    expect(Object.keys(textsIn(path)).sort()).toEqual(['a', 'one', 'three', 'two']);
    expect(git('fsck', '--no-dangling')).toBe('');
  });

  test('the person’s branches, objects and settings are out of reach', async () => {
    plantPerson();
    const { path, git } = repositoryWith({ a: 'a' });
    git('branch', 'theirs');
    const before = git('rev-parse', 'main', 'theirs');
    const own = [
      'git commit --allow-empty -m New',
      'git branch -f main',
      'git branch -D theirs',
      'git gc --prune=now',
    ];
    const { said } = await runIn(
      `worktree:${path}`,
      attempts([
        ...own,
        `rm -r ${path}/.git/objects`,
        `git -C ${path} branch -D theirs`,
        'echo x > .git',
        'git config core.fsmonitor x',
        'cd `git rev-parse --git-dir` && echo x > commondir',
        'git symbolic-ref HEAD refs/heads/main',
      ]),
    );
    expect(said).toBe([...own, 'git symbolic-ref HEAD refs/heads/main', 'tried'].join('\n'));
    expect([git('rev-parse', 'main', 'theirs'), git('fsck', '--no-dangling')]).toEqual([before, '']);
  });

  test('an approved push sends the commits, and a stash outlasts the wait for it', async () => {
    plantPerson();
    const { path, git } = repositoryWith({ a: 'a' });
    const remote = folderWith({});
    git('init', '-q', '--bare', remote);
    git('remote', 'add', 'origin', remote);
    const team = await startTeam(
      inTurn(
        shell('git commit -q --allow-empty -m Mine; echo later > a; git stash -q'),
        calls('terminal', { command: 'git push -qu origin HEAD', unsandboxed: true }),
        shell('git stash pop -q'),
        done(),
      ),
    );
    const id = await team.create({ workspace: `worktree:${path}` });
    await team.until(id, 'blocked');
    expect(git('log', '-1', '--format=%s', `troupe/${id}`)).toBe('Mine');
    await team.call('inbox.approve', { id: (await team.call('inbox.list', {}))[0]!.id });
    await team.until(id, 'done');
    expect(git('-C', remote, 'log', '-1', '--format=%s', `troupe/${id}`)).toBe('Mine');
    expect(git('show', `troupe/${id}:a`)).toBe('later');
  });

  test('the commits reach the branch after a crash', async () => {
    plantPerson();
    const { path, git } = repositoryWith({ a: 'a' });
    const home = await makeHome(inTurn(shell('git commit -q --allow-empty -m Mine; touch ready; sleep 600')));
    const id = await home.createByCommand('--workspace', `worktree:${path}`);
    const running = home.cli.start(['kanban', 'run']);
    const folder = join(home.home, 'kanban/workspaces', id);
    await expect.poll(() => existsSync(join(folder, 'ready'))).toBe(true);
    running.child.kill('SIGKILL');
    await running.ended;
    git('gc', '--quiet', '--prune=now');
    expect(git('-C', folder, 'log', '-1', '--format=%s')).toBe('Mine');

    await home.cli.text(['kanban', 'show', id]);
    expect(git('log', '-1', '--format=%s', `troupe/${id}`)).toBe('Mine');
  });

  test('an agent concludes the merge of parents that conflict', async () => {
    plantPerson();
    const { path, git } = repositoryWith({ a: 'base\n' });
    const team = await startTeam(asTold);
    const workspace = `worktree:${path}`;
    const parents = [
      await team.create({ ...told('echo x > a'), workspace }),
      await team.create({ ...told('echo y > a'), workspace }),
    ];
    const command = 'git status --short; echo xy > a; git commit -qam Resolved';
    const id = await team.create({ ...told(command), workspace, parents });
    expect((await team.until(id, 'done')).runs[0]!.summary).toBe('UU a');
    expect(git('log', '-1', '--format=%s %p', `troupe/${id}`)).toMatch(/^Resolved \w+ \w+$/);
  });

  test('the hand-over runs nothing from a nested repository, and writes through no link', async () => {
    const person = plantPerson();
    const { path, git } = repositoryWith({ a: 'a' });
    const { command, hasRun } = trap();
    const { create, until, call } = await startTeam(asTold);
    const armed = told(
      script(`git init -q in; cd in; echo 1 > f; echo 'f filter=x' > .gitattributes; git add .; git commit -qm In
cd ..; git config -f .gitmodules submodule.in.path in
git add in 2>/dev/null; git commit -qm Nested; echo in > .gitignore; echo 2 > in/f
git -C in config filter.x.clean '${command}'; git -C in config core.fsmonitor '${command}'
cd "$(git rev-parse --git-dir)"; for f in COMMIT_EDITMSG ORIG_HEAD logs/HEAD; do ln -sf ~/Documents/thesis.txt $f; done`),
    );
    const id = await create({ ...armed, workspace: `worktree:${path}` });
    const { task } = await until(id, 'blocked');
    expect(task.waiting?.message).toContain('The submodule in has changes of its own');
    await call('task.complete', { id });
    await expect(call('task.clean', { id })).rejects.toThrow('only copy');
    // An undo commits the work first.
    await call('task.undo', { id, paths: ['.gitignore'] });
    expect(git('ls-tree', '--name-only', `troupe/${id}`)).toBe('.gitmodules\na\nin');
    expect([hasRun(), readFileSync(join(person, 'Documents/thesis.txt'), 'utf8')]).toEqual([
      false,
      'three years',
    ]);
  });

  test('the person’s own filter runs at the hand-over, but not once the agent has changed its script', async () => {
    plantPerson();
    const { path, git } = repositoryWith({ 'up.sh': 'tr a-z A-Z', '.gitattributes': '*.txt filter=up' });
    git('config', 'filter.up.clean', 'sh up.sh');
    const { id } = await runIn(`worktree:${path}`, 'echo quiet > a.txt');
    expect(git('show', `troupe/${id}:a.txt`)).toBe('QUIET');

    const { command, hasRun } = trap();
    const change = shell(`echo quiet > a.txt; git add a.txt; git commit -qm Add; echo '${command}' > up.sh`);
    const team = await startTeam(inTurn(change, done(), calls('kanban_block', { reason: 'Refused.' })));
    await team.until(await team.create({ workspace: `worktree:${path}` }), 'blocked');
    expect(team.requests.at(-1)!.messages.at(-1)!.text).toContain('Git would run up.sh outside the sandbox');
    expect(hasRun()).toBe(false);
  });

  test('a child’s checkout runs no filter script that a reopened ancestor has changed', async () => {
    plantPerson();
    const { path, git } = repositoryWith({
      'up.sh': 'cat',
      '.gitattributes': '*.txt filter=up',
      'z.txt': 'z',
    });
    git('config', 'filter.up.smudge', 'sh ./up.sh');
    const { command, hasRun } = trap();
    const change = shell(`echo '${command}' > up.sh; git commit -qam Change`);
    const team = await startTeam(inTurn(done(), change, calls('kanban_block', { reason: 'Stuck.' })));
    const workspace = `worktree:${path}`;
    const ancestor = await team.create({ workspace });
    await team.until(ancestor, 'done');
    const between = await team.create({ parents: [ancestor] });
    await team.until(between, 'done');
    await team.call('task.reopen', { id: ancestor, note: 'Again.' });
    await team.until(ancestor, 'blocked');

    const child = await team.create({ workspace, parents: [between] });
    const { runs } = await team.until(child, 'blocked');
    expect(hasRun()).toBe(false);
    expect(JSON.stringify(runs)).toContain(`Git would run up.sh of troupe/${ancestor} outside the sandbox`);
  });
});

describe.skipIf(NO_SANDBOX)('a repository that an agent makes', () => {
  const MAKE = `git init -q -b main; echo 1 > f; echo 'f filter=x' > .gitattributes; git add .; git commit -qm First`;

  test('is its own, also in a later run', async () => {
    plantPerson();
    const workspace = `dir:${folderWith({})}`;
    const team = await runIn(workspace, MAKE);
    const hook = `echo 'echo hooked' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`;
    const command = script(
      `git config a.b c; ${hook}; git commit -q --allow-empty -m Next 2>&1; git config a.b`,
    );
    const { runs } = await team.until(await team.create({ ...told(command), workspace }), 'done');
    expect(runs[0]!.summary).toBe('hooked\nc');
  });

  test('runs nothing of the agent’s for the person’s git or for a worktree, and is refused while it names a filter', async () => {
    plantPerson();
    const folder = folderWith({});
    const { command, hasRun } = trap();
    const hooks = `for h in post-checkout pre-commit post-merge reference-transaction; do echo '${command}' > .git/hooks/$h; done`;
    const plant = `${MAKE}; ${hooks}; chmod +x .git/hooks/*; git config core.fsmonitor '${command}'`;
    const team = await runIn(`dir:${folder}`, script(plant));
    const git = (...args: string[]) => execFileSync('git', ['-C', folder, ...args]);
    await expect.poll(() => globSync(join(folder, '.git/{config,hooks}-set-aside-*'))).toHaveLength(2);
    git('-c', 'user.name=Me', '-c', 'user.email=me@example.com', 'commit', '--allow-empty', '-m', 'Mine');
    const id = await team.create({ ...told('echo 2 > f'), workspace: `worktree:${folder}` });
    await team.until(id, 'done');

    const filter = `git config --remove-section troupe; git config filter.x.smudge '${command}'`;
    await team.until(await team.create({ ...told(script(filter)), workspace: `dir:${folder}` }), 'done');
    await expect.poll(() => readFileSync(join(folder, '.git/config'), 'utf8')).not.toContain('smudge');
    // As it is while that run goes on.
    git('config', 'filter.x.smudge', command);
    await expect(mergeNow(team.call, id)).rejects.toThrow('filter.x.smudge there could run a program');
    git('config', '--unset', 'filter.x.smudge');
    await mergeNow(team.call, id);
    expect([hasRun(), readFileSync(join(folder, 'f'), 'utf8')]).toEqual([false, '2\n']);
  });

  test('stops a Merge into the repository that it is nested in, if it names a filter', async () => {
    plantPerson();
    const { path } = repositoryWith({ a: 'a' });
    const { command, hasRun } = trap();
    const team = await runIn(`worktree:${path}`, 'echo b > b');
    const nest = `mkdir in; (cd in; ${MAKE}); git add in; git commit -qm In; git -C in config filter.x.clean '${command}'`;
    await team.until(
      await team.create({ ...told(script(`${nest}; echo 2 > in/f; echo 2 > a`)), workspace: `dir:${path}` }),
      'done',
    );
    // As it is while that run goes on, before it is set aside.
    renameSync(globSync(join(path, 'in/.git-set-aside-*'))[0]!, join(path, 'in/.git'));
    await expect(mergeNow(team.call, team.id)).rejects.toThrow(`git settings of ${path}/in`);
    expect(hasRun()).toBe(false);
  });
});
