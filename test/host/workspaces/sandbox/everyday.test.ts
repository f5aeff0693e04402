// The jobs that must work in the sandbox with no approval and no setting.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacks } from '#test/backends/support/engines.ts';
import { CLI } from '#test/support/cli.ts';
import { asTold, folderWith, told } from '#test/support/folders.ts';
import { pidIn, processesIn } from '#test/support/processes.ts';
import { NO_SANDBOX, plantPerson, sandboxBench } from '#test/support/sandbox.ts';
import { startTeam } from '#test/support/team.ts';

/** Runs a command as a task in a folder, and gives what it printed. A task that asked would never be done. */
async function job(
  command: string,
  files: Record<string, string> = {},
  personsFiles: Record<string, string> = {},
) {
  const person = plantPerson(personsFiles);
  const team = await startTeam(asTold);
  const folder = folderWith(files);
  const { runs } = await team.until(
    await team.create({ ...told(command), workspace: `dir:${folder}` }),
    'done',
  );
  return { ...team, person, folder, output: runs[0]!.summary };
}

/** An npm registry with the one package `greet`. */
async function startRegistry(token?: string) {
  const source = folderWith({
    'package/package.json': '{"name":"greet","version":"1.0.0"}',
    'package/index.js': 'module.exports = "hello"',
  });
  const tarball = execFileSync('tar', ['-czC', source, 'package']);
  const tokens: (string | undefined)[] = [];
  const server = createServer(({ headers }, response) => {
    tokens.push(headers.authorization);
    if (token && headers.authorization !== `Bearer ${token}`) response.writeHead(401).end('{}');
    else response.end(tarball);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const address = `//127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const own = { name: 'app', dependencies: { greet: '1.0.0' } };
  const locked = { version: '1.0.0', resolved: `http:${address}greet/-/greet-1.0.0.tgz` };
  return {
    tokens,
    settings: {
      '.npmrc': `registry=http:${address}\n${address}:_authToken=PLANTED-TOKEN\naudit=false\nupdate-notifier=false\n`,
    },
    project: {
      'package.json': JSON.stringify({ ...own, scripts: { test: 'node -p "require(\'greet\')"' } }),
      'package-lock.json': JSON.stringify({
        lockfileVersion: 3,
        packages: { '': own, 'node_modules/greet': locked },
      }),
    },
    address,
  };
}

describe.skipIf(NO_SANDBOX)('with no approval', () => {
  test('npm ci and npm test use the person’s registry, without their token or their cache', async () => {
    const { project, settings, tokens, address } = await startRegistry();
    const { output, person, home } = await job(
      'npm ci && npm test && npm config get registry',
      project,
      settings,
    );
    expect(output).toMatch(new RegExp(`hello\\nhttp:${address}$`));
    expect(tokens).toEqual([undefined]);
    expect(readdirSync(person)).not.toContain('.npm');
    expect(readdirSync(join(home, 'sandbox/cache/npm'))).toContain('_cacache');
  });

  test.skipIf(lacks('python3'))('a Python venv takes a pip install', async () => {
    const files = {
      'wheel/greet.py': 'print("hello")',
      'wheel/greet-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: greet\nVersion: 1\n',
      'wheel/greet-1.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'wheel/greet-1.dist-info/RECORD': '',
    };
    const steps = [
      'python3 -m zipfile -c greet-1-py3-none-any.whl wheel/*',
      'python3 -m venv .venv',
      '. .venv/bin/activate',
      'pip install -q --no-index *.whl',
      'python -m greet',
    ];
    expect((await job(steps.join(' && '), files)).output).toBe('hello');
  });

  test.skipIf(lacks('cargo'))('cargo builds', async () => {
    const files = {
      'Cargo.toml': '[package]\nname = "greet"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/main.rs': 'fn main() { println!("hello"); }',
    };
    // The toolchain is in the real home folder.
    const build = `RUSTUP_HOME=${join(homedir(), '.rustup')} cargo build -q && target/debug/greet`;
    expect((await job(build, files)).output).toBe('hello');
  });

  test('a test opens a Unix socket', async () => {
    const program = `const net = require('net'), path = require('os').tmpdir() + '/test.sock';
      const server = net.createServer((it) => it.end('hello')).listen(path, () => net.connect(path).on('end', () => server.close()).pipe(process.stdout));`;
    expect((await job('node test.js', { 'test.js': program })).output).toBe('hello');
  });

  test.skipIf(lacks('chromium'))('a headless browser renders a page', async () => {
    const page = { 'page.html': '<script>document.write(6 * 7)</script>' };
    const { output } = await job(
      'chromium --headless --no-sandbox --disable-background-networking --dump-dom "file://$PWD/page.html" 2>/dev/null',
      page,
    );
    expect(output).toContain('42');
  });

  test.skipIf(lacks('redis-server'))('a local database serves its run, and ends with it', async () => {
    const client = 'redis-cli -s /tmp/redis.sock';
    const { output, folder } = await job(
      `redis-server --daemonize yes --port 0 --unixsocket /tmp/redis.sock >/dev/null; until ${client} set a hello >/dev/null 2>&1; do :; done; ${client} get a`,
    );
    expect(output).toBe('hello');
    expect(processesIn(folder)).toEqual([]);
  });

  test('the person opens a dev server, which goes on when the agent is given another path', async () => {
    const { sh, workspace, set, person } = await sandboxBench();
    const serve = `const it = require("http").createServer((_, out) => out.end("hello")).listen(0, "127.0.0.1", () => require("fs").writeFileSync("port", it.address().port + "\\n"))`;
    expect((await sh(`node -e '${serve}'`, { background: true })).asked).toBeUndefined();
    const port = await pidIn(join(workspace, 'port'));
    await set({ 'terminal.writable': ['~/Documents'] });
    await sh('echo new > ~/Documents/new.txt');
    expect(readFileSync(join(person, 'Documents/new.txt'), 'utf8')).toBe('new\n');
    expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe('hello');
  });

  test('the troupe command reads, and only reads', async () => {
    const troupe = `ELECTRON_RUN_AS_NODE=1 ${process.execPath} ${CLI}`;
    const { output } = await job(`${troupe} kanban list; ${troupe} kanban create More`);
    expect(output).toMatch(/A job.*only reads/s);
  });

  test('a task reads its parent’s files, and no other task’s', async () => {
    const team = await startTeam(asTold);
    const [parent, other] = [
      await team.create(told('echo parent > a')),
      await team.create(told('echo other > a')),
    ];
    await team.until(other, 'done');
    const child = await team.create({
      ...told(`cat ../${parent}/a ../${other}/a 2>/dev/null; true`),
      parents: [parent],
    });
    expect((await team.until(child, 'done')).runs[0]!.summary).toBe('parent');
  });
});

test.skipIf(NO_SANDBOX)('a private registry costs one standing approval', async () => {
  const { project, settings } = await startRegistry('PLANTED-TOKEN');
  const { sh, approve, workspace, person } = await sandboxBench({ files: settings });
  folderWith(project, workspace);
  expect((await sh('npm ci')).text).toContain(`does not let you read ${person}/.npmrc`);
  const asking = await sh('npm ci', { unsandboxed: true, reason: 'The registry wants a token.' });
  expect(asking.asked?.needs).toEqual([{ path: `${person}/.npmrc`, access: 'read' }]);
  expect((await approve(asking, { paths: true })).text).toContain('added 1 package');
  expect((await sh('npm ci --cache /tmp/empty && npm test')).text).toMatch(/hello$/);
});
