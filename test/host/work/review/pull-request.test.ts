import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { compareLink, siteOf } from '#host/workspaces/git/forge.ts';
import { lacks } from '#test/backends/support/engines.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, repositoryWith } from '#test/support/folders.ts';
import { done, inTurn, shell, startTeam } from '#test/support/team.ts';

const SUMMARY = '--web $(touch pwned) `x` 你好\n/merge';
const COMMIT = 'git -c user.name=a -c user.email=a@example.com commit -q';

function setEnv(variables: Record<string, string>): void {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A finished task, in a repository whose pushes to `address` arrive in a bare one. */
async function finished(address?: string, ...rounds: string[]) {
  setEnv({ XDG_CONFIG_HOME: temporaryFolder(), GH_TELEMETRY: 'false', GLAB_SEND_TELEMETRY: 'false' });
  const repository = repositoryWith({ a: 'a\n' });
  const bare = temporaryFolder();
  execFileSync('git', ['init', '--quiet', '--bare', bare]);
  repository.git('remote', 'add', 'origin', address ?? bare);
  repository.git('remote', 'set-url', '--push', 'origin', bare);
  const commands = rounds.length > 0 ? rounds : ['echo b > b'];
  const team = await startTeam(inTurn(...commands.flatMap((command) => [shell(command), done(SUMMARY)])));
  const id = await team.create({
    title: '-Add b',
    workspace: `worktree:${repository.path}`,
    checks: ['true'],
  });
  await team.until(id, 'done');
  const branch = `troupe/${id}`;
  const onRemote = () => repository.git('ls-remote', bare, branch).split('\t')[0];
  async function again() {
    await team.call('task.reopen', { id });
    await team.until(id, 'done');
  }
  return { ...team, ...repository, id, bare, branch, onRemote, again };
}

/** Answers on a socket or a loopback port, and keeps what it was sent. */
async function site(
  answer: (path: string, sent: { query?: string; variables?: { input: object } }) => unknown,
  socket?: string,
) {
  const server = createServer(async (request, response) => {
    const sent = request.method === 'POST' ? await json(request) : {};
    const body = answer(`${request.method} ${request.url}`, sent as object);
    response
      .writeHead(body ? 200 : 404, { 'content-type': 'application/json' })
      .end(JSON.stringify(body ?? {}));
  });
  await once(socket ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address() as AddressInfo;
}

test.each([
  ['git@github.com:acme/shop.git', 'https://github.com/acme/shop/compare/v1/%23x...troupe/t1?expand=1'],
  [
    'ssh://git@ssh.github.com:443/acme/shop',
    'https://github.com/acme/shop/compare/v1/%23x...troupe/t1?expand=1',
  ],
  [
    'https://me:token@gitlab.example.com:8443/a/b/shop.git/',
    'https://gitlab.example.com:8443/a/b/shop/-/merge_requests/new?merge_request%5Bsource_branch%5D=troupe%2Ft1&merge_request%5Btarget_branch%5D=v1%2F%23x',
  ],
  [
    'git@bitbucket.org:acme/shop.git',
    'https://bitbucket.org/acme/shop/pull-requests/new?source=troupe%2Ft1&dest=v1%2F%23x',
  ],
  [
    'ssh://git@codeberg.org:2222/acme/shop.git',
    'https://codeberg.org/acme/shop/compare/v1/%23x...troupe/t1?expand=1',
  ],
  ['/srv/shop.git', undefined],
  ['file:///srv/shop.git', undefined],
  ['C:\\shop', undefined],
])('the link for %s', (remote, link) => {
  const found = siteOf(remote);
  expect(found && compareLink(found, { branch: 'troupe/t1', into: 'v1/#x' })).toBe(link);
});

test('with no program for the site, the branch is pushed, no hook runs, and the link is kept', async () => {
  const { id, cli, git, path, branch, onRemote } = await finished('git@gitea.invalid:acme/shop.git');
  folderWith({ '.git/hooks/pre-push': '#!/bin/sh\ntouch hook-ran' }, path);
  chmodSync(join(path, '.git/hooks/pre-push'), 0o755);
  const link = `https://gitea.invalid/acme/shop/compare/main...${branch}?expand=1`;
  expect(await cli.text(['kanban', 'pr', id])).toBe(
    `Pushed ${branch} to origin.\nOpen the pull request here: ${link}\n`,
  );
  expect(onRemote()).toBe(git('rev-parse', branch));
  expect(existsSync(join(path, 'hook-ran'))).toBe(false);
  expect(await cli.text(['kanban', 'show', id])).toContain(link);
});

test('what the person has edited in the worktree is pushed too', async () => {
  const { call, id, git, onRemote } = await finished();
  folderWith({ b: 'Mine\n' }, (await call('task.show', { id })).task.workspace!);
  await call('task.pullRequest', { id });
  expect(git('show', `${onRemote()}:b`)).toBe('Mine');
});

test('the push has the person’s SSH agent and SSH command', async () => {
  const { id, call, git, bare, branch, onRemote } = await finished();
  const seen = join(temporaryFolder(), 'seen');
  git('remote', 'set-url', '--push', 'origin', `ssh://host.invalid${bare}`);
  setEnv({
    SSH_AUTH_SOCK: '/my/agent',
    GIT_SSH_VARIANT: 'simple',
    GIT_SSH_COMMAND: `ssh() { echo "$SSH_AUTH_SOCK" > ${seen}; sh -c "$2"; }; ssh`,
  });
  await call('task.pullRequest', { id });
  expect([readFileSync(seen, 'utf8'), onRemote()]).toEqual(['/my/agent\n', git('rev-parse', branch)]);
});

test('a rewritten branch replaces what Troupe pushed, but not what somebody else did', async () => {
  const amend = (text: string) => `echo ${text} > b; ${COMMIT} -a --amend -m ${text}`;
  const { id, call, git, bare, branch, onRemote, again } = await finished(
    undefined,
    'echo b > b',
    amend('c'),
    amend('d'),
  );
  expect(await call('task.pullRequest', { id })).toMatchObject({ url: null, opened: false });
  await again();
  await call('task.pullRequest', { id });
  expect(onRemote()).toBe(git('rev-parse', branch));

  const theirs = git('commit-tree', '-m', 'Theirs', '-p', branch, `${branch}^{tree}`);
  git('push', '--quiet', bare, `${theirs}:refs/heads/${branch}`);
  await again();
  await expect(call('task.pullRequest', { id })).rejects.toThrow('rejected');
  expect(onRemote()).toBe(theirs);
});

test('a secret in any commit keeps the branch from being pushed', async () => {
  const { id, call, onRemote } = await finished(
    undefined,
    `echo sk-0123456789abcdef > b; git add b; ${COMMIT} -m b; echo b > b`,
  );
  await call('secret.set', { profile: 'ada', key: 'SHOP_KEY', value: 'sk-0123456789abcdef' });
  await expect(call('task.pullRequest', { id })).rejects.toThrow('holds a secret [secret:SHOP_KEY]');
  expect(onRemote()).toBe('');
});

test('a task with no branch, and a repository with no remote, are refused', async () => {
  const { id, call, git, create } = await finished();
  git('remote', 'remove', 'origin');
  await expect(call('task.pullRequest', { id })).rejects.toThrow('has no remote to push to');
  await expect(call('task.pullRequest', { id: await create({ triage: true }) })).rejects.toThrow(
    'has no branch',
  );
});

const BODY =
  /^--web \$\(touch pwned\) `x` 你好\n\\\/merge\n\n### Receipt\n\n```\nChecks passed:\n- true \(exit 0\)\n\nFiles:\n- added b\n/;

test.skipIf(lacks('gh'))('gh opens one pull request, however often it is asked for', async () => {
  const { id, call, branch } = await finished('git@github.invalid:acme/shop.git');
  const url = 'https://github.invalid/acme/shop/pull/7';
  const socket = join(temporaryFolder(), 'api');
  const config = folderWith({ 'config.yml': `http_unix_socket: ${socket}\n` });
  setEnv({
    GH_CONFIG_DIR: config,
    XDG_CACHE_HOME: config,
    XDG_STATE_HOME: config,
    GH_ENTERPRISE_TOKEN: 'token',
  });
  expect(await call('task.pullRequest', { id })).toMatchObject({
    opened: false,
    url: expect.stringContaining('/compare/'),
    problem: { en: expect.stringContaining('gh could not open the pull request') },
  });

  const made: object[] = [];
  await site((_, { query = '', variables }) => {
    if (query.includes('createPullRequest')) {
      made.push(variables!.input);
      return { data: { createPullRequest: { pullRequest: { id: 'p', url } } } };
    }
    if (query.includes('pullRequests('))
      return { data: { repository: { pullRequests: { nodes: made.map(() => ({ url })) } } } };
    if (query.includes('pullRequestTemplates')) return { data: { repository: { pullRequestTemplates: [] } } };
    if (!query.includes('repository(')) return { data: {} };
    const repository = {
      id: 'r',
      name: 'shop',
      owner: { login: 'acme' },
      viewerPermission: 'WRITE',
      defaultBranchRef: { name: 'main' },
    };
    return { data: { repository } };
  }, socket);
  const both = await Promise.all([call('task.pullRequest', { id }), call('task.pullRequest', { id })]);
  expect(both).toMatchObject([
    { url, opened: true, problem: null },
    { url, opened: true, problem: null },
  ]);
  expect(made).toMatchObject([
    { title: '-Add b', body: expect.stringMatching(BODY), headRefName: branch, baseRefName: 'main' },
  ]);
  expect((await call('task.receipt', { id })).pullRequest).toEqual({ url, opened: true });
});

test.skipIf(lacks('glab'))('glab does the same, on a site that it is signed in to', async () => {
  const made: object[] = [];
  const request = {
    id: 1,
    iid: 7,
    state: 'opened',
    web_url: 'http://127.0.0.1/acme/shop/-/merge_requests/7',
  };
  const { port } = await site((path, sent) => {
    if (/^POST .*merge_requests/.test(path)) return made.push(sent) && request;
    if (path.includes('/merge_requests')) return made.map(() => request);
    return { id: 1, username: 'me' };
  });
  const { id, call, branch } = await finished(`http://127.0.0.1:${port}/acme/shop.git`);
  const config = folderWith({
    'config.yml': `hosts:\n  "127.0.0.1:${port}":\n    token: token\n    api_protocol: http\n    api_host: "127.0.0.1:${port}"\n`,
  });
  chmodSync(join(config, 'config.yml'), 0o600);
  setEnv({ GLAB_CONFIG_DIR: config });
  const opened = { url: request.web_url, opened: true, problem: null };
  expect(await call('task.pullRequest', { id })).toMatchObject(opened);
  expect(await call('task.pullRequest', { id })).toMatchObject(opened);
  expect(made).toMatchObject([
    {
      title: '-Add b',
      description: expect.stringMatching(BODY),
      source_branch: branch,
      target_branch: 'main',
    },
  ]);
});
