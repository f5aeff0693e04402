import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lacks, NO_SANDBOX } from '#test/backends/support/engines.ts';
import { folderWith, repositoryWith } from '#test/support/folders.ts';
import { done, inTurn, shell, startTeam } from '#test/support/team.ts';

const SERVER = `require('http').createServer((_, answer) => {
  const { PORT, TROUPE_PORT, TROUPE_PROJECT_ROOT } = process.env;
  answer.end(JSON.stringify({ PORT, TROUPE_PORT, TROUPE_PROJECT_ROOT, page: String(require('fs').readFileSync('page')) }));
}).listen(process.argv[2] ?? process.env.PORT, '127.0.0.1', function () {
  if (process.argv[2]) console.log('Local: \\x1b[36mhttp://localhost:\\x1b[1m' + this.address().port + '\\x1b[22m/');
});`;

async function inReview(dev: string | null, path = repositoryWith({ 'server.js': SERVER }).path) {
  const team = await startTeam(inTurn(shell('printf new > page'), done()));
  const { name } = await team.call('project.add', { path, dev, setup: null, checks: [] });
  const id = await team.create({ project: name, reviewer: 'me' });
  await team.until(id, 'review');
  async function until(state: string | undefined) {
    await expect.poll(async () => (await team.call('dev.show', { id })).server?.state).toBe(state);
    return (await team.call('dev.show', { id })).server;
  }
  async function start() {
    await team.call('dev.start', { id });
    await expect.poll(async () => (await team.call('dev.show', { id })).server?.state).not.toBe('starting');
    const { server } = await team.call('dev.show', { id });
    if (server?.state !== 'ready') throw new Error(JSON.stringify(server));
    return server.url;
  }
  return { ...team, id, path, until, start };
}

const isGone = (url: string) =>
  expect
    .poll(() =>
      fetch(url).then(
        () => false,
        () => true,
      ),
    )
    .toBe(true);

test.skipIf(lacks('node'))(
  'the command prints the link to the task’s own work, and Ctrl-C ends the server',
  async () => {
    const { id, cli, path } = await inReview('node server.js');
    const { child, output, ended } = cli.start(['kanban', 'dev', id]);
    await expect.poll(() => output.stdout).toMatch(/^http:\/\/localhost:\d+\/\n$/);
    const url = new URL(output.stdout);
    expect(await (await fetch(url)).json()).toEqual({
      PORT: url.port,
      TROUPE_PORT: url.port,
      TROUPE_PROJECT_ROOT: path,
      page: 'new',
    });
    child.kill('SIGINT');
    expect((await ended).status).toBe(0);
    await isGone(url.href);
  },
);

test.skipIf(lacks('node'))(
  'a server that chooses its own port is found, in a plain folder too, and is started once',
  async () => {
    const { id, cli, start } = await inReview('node server.js 0', folderWith({ 'server.js': SERVER }));
    const url = await start();
    expect(await start()).toBe(url);
    expect(await (await fetch(url)).json()).toMatchObject({ page: 'new' });
    expect(await cli.json(['kanban', 'dev', id, '--stop'])).toEqual({ stopped: true });
    await isGone(url);
  },
);

test.skipIf(lacks('node'))('the server ends when the work is sent back, and with its host', async () => {
  const { id, call, show, start, close } = await inReview('node server.js');
  const url = await start();
  await call('task.requestChanges', { id, reason: 'Again.' });
  await isGone(url);
  await expect.poll(async () => (await show(id)).task.status).toBe('review');
  await start();
  await close();
  await isGone(url);
});

test.skipIf(lacks('node'))(
  'what it writes as it starts is not the task’s work, but a later file is',
  async () => {
    const { call, id, start } = await inReview('echo Started > dev.log; node server.js');
    await start();
    const workspace = (await call('task.show', { id })).task.workspace!;
    folderWith({ mine: 'By the person' }, workspace);
    const changed = async () => (await call('task.diffs', { id })).files.map(({ path }) => path);
    expect(await changed()).toEqual(['mine', 'page']);
    await call('dev.stop', { id });
    expect(await changed()).toEqual(['mine', 'page']);
    expect(existsSync(join(workspace, 'dev.log'))).toBe(false);
  },
);

test('a command that fails shows its output', async () => {
  const { id, cli } = await inReview('echo no such script; exit 3');
  const { status, stderr } = await cli.run(['kanban', 'dev', id]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/no such script\n.*exit code 3/);
});

test.skipIf(NO_SANDBOX)('it runs in the sandbox', async () => {
  const { id, call, until, path } = await inReview(
    'touch "$TROUPE_PROJECT_ROOT/escaped"; touch inside && echo Wrote inside',
  );
  await call('dev.start', { id });
  const server = await until('ended');
  expect(existsSync(join(path, 'escaped'))).toBe(false);
  expect(server?.output).toContain('Wrote inside');
});

test('a task with no dev command says where to give one', async () => {
  const { id, cli } = await inReview(null);
  expect(await cli.refusal(['kanban', 'dev', id])).toContain('has no dev command');
});
