// What a merge does to the person's own checkout, and with their own git settings.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lacks } from '#test/backends/support/engines.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { mergeNow } from '#test/support/merge-now.ts';
import { coded, linesOf, mergingTeam } from '#test/support/merges.ts';

test('the merge waits for uncommitted work in its way, says so, and goes on with no second check', async () => {
  const team = await mergingTeam({
    files: { a: 'base\n', b: 'base\n' },
    project: { checks: ['echo ran >> $LOG'] },
  });
  const id = await team.finished('echo agent > a');
  folderWith({ a: 'mine\n', b: 'staged\n' }, team.path);
  team.git('add', 'b');
  writeFileSync(team.log, '');

  await expect(mergeNow(team.call, id)).rejects.toThrow('has uncommitted work in: a.');
  expect(await team.inbox()).toMatchObject([{ task: id, detail: { step: 'held' } }]);
  expect([await team.stateOf(id), textsIn(team.path)]).toEqual(['queued', { a: 'mine\n', b: 'staged\n' }]);

  writeFileSync(join(team.path, 'a'), 'base\n');
  await team.reaches(id, 'merged');
  expect([team.git('status', '--porcelain'), textsIn(team.path).a, linesOf(team.log)]).toEqual([
    'M  b',
    'agent\n',
    ['ran'],
  ]);
});

test('the lock of the person’s own git is waited for, and left alone', async () => {
  const team = await mergingTeam();
  const id = await team.finished('touch x');
  const lock = join(folderWith({ '.git/index.lock': 'theirs' }, team.path), '.git/index.lock');
  await expect(mergeNow(team.call, id)).rejects.toThrow('git is busy');
  expect(readFileSync(lock, 'utf8')).toBe('theirs');
  rmSync(lock);
  await team.reaches(id, 'merged');
});

test('the merge waits for a task that works in the checkout itself', async () => {
  const team = await mergingTeam();
  const id = await team.finished('touch x');
  const busy = await team.create({
    ...coded(`until [ -e ${team.log} ]; do sleep 0.02; done`),
    title: 'Tidy',
    workspace: `dir:${team.path}`,
  });
  await team.until(busy, 'running');
  await expect(mergeNow(team.call, id)).rejects.toThrow('“Tidy” is working in');
  writeFileSync(team.log, '');
  await team.reaches(id, 'merged');
});

/** A `kanban merge` that stands still with the checkout half written: `a` is new, and `m` and `z` are not. */
async function halfWay() {
  const team = await mergingTeam({ files: { a: 'old\n', m: 'old\n', z: 'old\n', own: 'old\n' } });
  const id = await team.finished('for f in a added m z; do echo new > $f; done');
  await team.close();
  const [reached, go] = [team.log, `${team.log}.go`];
  const pause = `if [ "$PWD" = ${team.path} ] && [ ! -e ${go} ]; then ps -o pgid= -p $$ > ${reached}; until [ -e ${go} ]; do sleep 0.02; done; fi; cat`;
  team.git('config', 'filter.slow.smudge', pause);
  folderWith({ '.git/info/attributes': 'm filter=slow\n', own: 'mine\n' }, team.path);
  const merging = team.cli.start(['kanban', 'merge', id]);
  const release = () => writeFileSync(go, '');
  onTestFinished(release);
  await expect.poll(() => linesOf(reached)).toHaveLength(1);
  expect(textsIn(team.path)).toMatchObject({ a: 'new\n', z: 'old\n' });
  merging.child.kill('SIGKILL');
  await merging.ended;
  const state = () => [
    textsIn(team.path),
    team.git('--no-optional-locks', 'status', '--porcelain'),
    existsSync(join(team.path, '.git/index.lock')),
  ];
  return { ...team, id, release, state, group: Number(linesOf(reached)[0]) };
}

const MERGED = [{ a: 'new\n', added: 'new\n', m: 'new\n', z: 'new\n', own: 'mine\n' }, 'M own', false];

test('the checkout is finished though Troupe is killed while it is written', async () => {
  const team = await halfWay();
  team.release();
  await expect.poll(team.state).toEqual(MERGED);
  expect(await team.cli.json(['kanban', 'show', team.id])).toMatchObject({
    task: { merge: { state: 'merged' } },
  });
});

test('when git is killed too, the next command makes the checkout whole, and the queue goes on', async () => {
  const team = await halfWay();
  process.kill(-team.group, 'SIGKILL');
  team.release();
  await team.cli.text(['kanban', 'list']);
  expect(team.state()).toEqual([{ a: 'old\n', m: 'old\n', z: 'old\n', own: 'mine\n' }, 'M own', false]);
  await team.cli.text(['kanban', 'run']);
  expect(team.state()).toEqual(MERGED);
});

test('a filter’s script that the branch has changed is not run', async () => {
  const team = await mergingTeam({ files: { 'filter.sh': 'cat\n', '.gitattributes': '*.txt filter=own\n' } });
  const id = await team.finished(`echo 'touch ${team.log}; cat' > filter.sh; echo 1 > z.txt`);
  await team.call('task.clean', { id });
  team.git('config', 'filter.own.smudge', 'sh ./filter.sh');
  await expect(mergeNow(team.call, id)).rejects.toThrow('changes filter.sh');
  expect(existsSync(team.log)).toBe(false);
});

async function signedMerge(settings: Record<string, string>, env: Record<string, string>): Promise<string> {
  const team = await mergingTeam();
  const id = await team.finished('touch x');
  await team.close();
  for (const setting of Object.entries({
    'commit.gpgSign': 'true',
    'user.name': 'Me',
    'user.email': 'me@example.com',
    ...settings,
  }))
    team.git('config', ...setting);
  await team.cli.text(['kanban', 'merge', id], { env });
  return team.git('cat-file', 'commit', 'main');
}

test.skipIf(lacks('ssh-agent'))('the merge is signed with a key that only the SSH agent has', async () => {
  const folder = temporaryFolder();
  const [key, env] = [join(folder, 'key'), { SSH_AUTH_SOCK: join(folder, 'agent') }];
  const agent = spawn('ssh-agent', ['-D', '-a', env.SSH_AUTH_SOCK]);
  onTestFinished(() => void agent.kill());
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  await expect.poll(() => existsSync(env.SSH_AUTH_SOCK)).toBe(true);
  execFileSync('ssh-add', ['-q', key], { env: { ...process.env, ...env } });
  rmSync(key);
  const commit = await signedMerge({ 'gpg.format': 'ssh', 'user.signingKey': `${key}.pub` }, env);
  expect(commit).toMatch(/committer Me <.*BEGIN SSH SIGNATURE/s);
});

test.skipIf(lacks('gpg', 'gpg-agent'))('the merge is signed with gpg', async () => {
  const env = { GNUPGHOME: temporaryFolder() };
  const options = { env: { ...process.env, ...env }, stdio: 'ignore' } as const;
  onTestFinished(() => void execFileSync('gpgconf', ['--kill', 'gpg-agent'], options));
  execFileSync(
    'gpg',
    ['--batch', '--passphrase', '', '--quick-generate-key', 'Me <me@example.com>', 'ed25519'],
    options,
  );
  expect(await signedMerge({}, env)).toContain('BEGIN PGP SIGNATURE');
});
