// The person works in their repository while an agent does. Each test has a temporary repository and home.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, repositoryWith } from '#test/support/folders.ts';
import { NO_SANDBOX, plantPerson, sandboxBench } from '#test/support/sandbox.ts';
import { inTurn, makeHome, shell } from '#test/support/team.ts';

async function beside() {
  const repository = repositoryWith({ a: 'a\n' });
  const bench = await sandboxBench({ config: `terminal: { cwd: ${JSON.stringify(repository.path)} }` });
  // The classifier does not look into a script.
  const hidden = (text: string) =>
    `echo ${Buffer.from(text).toString('base64')} | base64 -d > /tmp/job.sh; sh /tmp/job.sh`;
  const run = async (text: string) => (await bench.sh(hidden(text))).text;
  /** Starts a command that stops between `first` and `then`, and gives the function that lets it go on. */
  async function pausedAfter(first: string, then = '') {
    const said = run(`${first}\ntouch paused; until [ -e go ]; do sleep 0.02; done; rm paused go\n${then}`);
    await expect.poll(() => existsSync(join(repository.path, 'paused'))).toBe(true);
    return () => (folderWith({ go: '' }, repository.path), said);
  }
  const subjects = (ref = 'main') => repository.git('log', '--format=%s', ref).split('\n').slice(0, -1);
  return { ...bench, ...repository, run, pausedAfter, subjects };
}

describe.skipIf(NO_SANDBOX)('beside an agent in the person’s repository', () => {
  test('each sees the other’s commits while one command runs', async () => {
    const { git, commit, pausedAfter, subjects } = await beside();
    const goOn = await pausedAfter(
      'echo b > b; git add b; git commit -qm Agent',
      'until git cat-file -e HEAD:c 2>/dev/null; do sleep 0.02; done; git commit -qm Again --allow-empty; git status -s',
    );
    await expect.poll(() => subjects()).toEqual(['Agent']);
    expect(git('status', '-s', '-uno')).toBe('');
    commit({ c: 'c' });
    git('rm', '-q', '--cached', 'paused');
    git('commit', '-q', '--amend', '-m', 'Person');
    await goOn();
    expect([subjects().at(0), subjects().at(-1), git('fsck', '--no-dangling')]).toEqual([
      'Again',
      'Agent',
      '',
    ]);
  });

  test('their `git config` ends no process, and one that waits for it cannot write the file', async () => {
    const { path, git, pausedAfter } = await beside();
    const goOn = await pausedAfter(
      '(while :; do echo "[planted]" >> .git/config; touch .git/config.lock; sleep 0.01; done) >/dev/null 2>&1 &',
      'kill $! && git config some.thing',
    );
    for (const value of ['1', '2', 'theirs']) git('config', 'some.thing', value);
    expect(await goOn()).toBe('theirs');
    expect(readFileSync(join(path, '.git/config'), 'utf8')).not.toContain('planted');
  });

  test('their git runs nothing, and writes through no link, that a running agent has left', async () => {
    const { path, git, commit, person, pausedAfter } = await beside();
    commit({ b: 'b' });
    const ran = join(folderWith({}), 'ran');
    const goOn = await pausedAfter(`git rebase -x false -x 'touch ${ran}' HEAD~1
git init -q in; git -C in commit -q --allow-empty -m One; git add in; git -C in config core.fsmonitor 'touch ${ran}'
ln -sf ${person}/Documents/thesis.txt .git/logs/HEAD; git tag ready`);
    await expect
      .poll(() => git('tag') === 'ready' && existsSync(join(path, '.git/rebase-merge/onto')))
      .toBe(true);
    expect(git('status', '-s', '-uno')).toBe('A  in');
    git('commit', '-qam', 'Mine');
    git('rebase', '--continue');
    expect([existsSync(ran), readFileSync(join(person, 'Documents/thesis.txt'), 'utf8')]).toEqual([
      false,
      'three years',
    ]);
    await goOn();
  });

  test('a branch that both have moved stays theirs, and the agent is told where its commit is', async () => {
    const { path, git, pausedAfter, subjects } = await beside();
    // As while they write a commit's message.
    const lock = join(path, '.git/index.lock');
    writeFileSync(lock, '');
    const goOn = await pausedAfter('echo b > b; git add b; git commit -qm Agent');
    git('update-ref', 'HEAD', git('commit-tree', '-p', 'HEAD', '-m', 'Person', 'HEAD^{tree}'));
    rmSync(lock);
    const [, kept = ''] = /yours is on the branch (\S+)\.\]/.exec(await goOn()) ?? [];
    expect([subjects(), subjects(kept), git('status', '-s')]).toEqual([['Person'], ['Agent'], 'A  b']);
  });

  test('what each has staged is kept, and theirs where both have', async () => {
    const { path, git, pausedAfter, run } = await beside();
    const lock = join(path, '.git/index.lock');
    writeFileSync(lock, '');
    const goOn = await pausedAfter('echo agent > a; echo b > b; git add a b');
    folderWith({ a: 'person', c: 'c' }, path);
    rmSync(lock);
    git('add', 'a', 'c');
    await goOn();
    expect([git('show', ':a'), git('status', '-s')]).toEqual(['person', 'M  a\nA  b\nA  c']);
    expect(await run('git status -s')).toBe('M  a\nA  b\nA  c');
  });

  test('a sparse checkout stays one when the agent changes branch', async () => {
    const { git, commit, run } = await beside();
    git('checkout', '-qb', 'side');
    commit({ 'far/b': 'b' });
    git('checkout', '-q', 'main');
    git('sparse-checkout', 'set', 'near');
    await run('git checkout -q side');
    expect([git('status', '-sb'), git('ls-files', '-t', 'far')]).toEqual(['## side', 'S far/b']);
  });

  test('a conflict that the agent runs into is theirs to see, and a broken HEAD is not', async () => {
    const { git, commit, run } = await beside();
    git('branch', 'side');
    commit({ a: 'person\n' });
    await run('git checkout -q side; echo agent > a; git commit -qam Agent; git merge main');
    expect(git('status', '-sb')).toBe('## side\nUU a');
    await run('git merge --abort; echo broken > .git/HEAD');
    expect(git('status', '-sb')).toBe('## side');
  });

  test('no repository can be made in the folder of a submodule that is not checked out', async () => {
    const { path, git, run } = await beside();
    git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', repositoryWith({ a: 'a' }).path, 'sub');
    git('commit', '-qm', 'Sub');
    git('submodule', '-q', 'deinit', 'sub');
    expect(await run('git init sub')).toContain(`does not let you write ${path}/sub`);
  });

  test('stashes are shared', async () => {
    const { path, git, run } = await beside();
    const messages = () => git('stash', 'list', '--format=%s');
    await run('echo 1 > a; git stash -qm agent');
    folderWith({ a: '2' }, path);
    git('stash', '-qm', 'person');
    expect(messages()).toBe('On main: person\nOn main: agent');
    expect(await run('git stash pop -q stash@{1}; cat a')).toBe('1');
    expect(messages()).toBe('On main: person');
  });

  test('an agent concludes their merge, and follows their packed and deleted branches', async () => {
    const { git, commit, run } = await beside();
    git('branch', 'old');
    git('gc', '-q');
    await run('true');
    git('branch', '-qD', 'old');
    git('checkout', '-qb', 'old/side');
    commit({ b: 'b' });
    git('checkout', '-q', 'main');
    git('merge', '-q', '--no-ff', '--no-commit', 'old/side');
    expect(await run('git commit -qm Both; git gc -q; git branch --format="%(refname:short)"')).toBe(
      'main\nold/side',
    );
    expect([git('log', '-1', '--format=%s %p'), git('status')]).toEqual([
      expect.stringMatching(/^Both \w+ \w+$/),
      expect.stringContaining('nothing to commit'),
    ]);
  });

  test('a script that empties .git, or deletes their branch, loses no commit', async () => {
    const { git, run } = await beside();
    const theirs = git('commit-tree', '-p', 'HEAD', '-m', 'Theirs', 'HEAD^{tree}');
    git('branch', 'theirs', theirs);
    await run('rm -rf .git 2>/dev/null');
    expect(await run('git status -s; git rev-parse theirs')).toBe(theirs);
    await run('git branch -D theirs');
    expect(git('branch', '--contains', theirs)).toBe(`troupe/kept/theirs-${theirs.slice(0, 8)}`);
    expect(git('fsck', '--no-dangling')).toBe('');
  });

  test('a link in the mirror brings in no object of a hidden repository', async () => {
    const { git, person, run } = await beside();
    git('init', '-q', join(person, '.ssh'));
    const id = git('-C', join(person, '.ssh'), 'hash-object', '-w', 'id_ed25519');
    await run(`ln -s ${person}/.ssh/.git/objects/${id.slice(0, 2)} .git/objects; git tag done`);
    expect(git('tag')).toBe('done');
    expect(await run(`git cat-file -p ${id}`)).not.toContain('PLANTED-KEY');
  });

  test('a commit that a crash has held up arrives at the next start', async () => {
    plantPerson();
    const { path, git } = repositoryWith({ a: 'a' });
    writeFileSync(join(path, '.git/index.lock'), '');
    const home = await makeHome(inTurn(shell('git commit -q --allow-empty -m Mine; touch ready; sleep 600')));
    const id = await home.createByCommand('--workspace', `dir:${path}`);
    const running = home.cli.start(['kanban', 'run']);
    await expect.poll(() => existsSync(join(path, 'ready'))).toBe(true);
    running.child.kill('SIGKILL');
    await running.ended;
    rmSync(join(path, '.git/index.lock'));

    await home.cli.text(['kanban', 'show', id]);
    expect(git('log', '-1', '--format=%s')).toBe('Mine');
  });
});
