// The real npm, against a registry on loopback that serves a small package under a preset's name.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { create } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import type { RuntimeOffer } from '#shared/api/runtimes.ts';
import { PRESETS } from '#shared/runtimes.ts';
import { commandLine, temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';

const { package: name, version } = PRESETS.opencode;
const INSTALL = ['runtime', 'install', 'opencode'];
const manifest = {
  name,
  version,
  bin: { opencode: 'main.js' },
  scripts: { postinstall: `node -p process.versions.node > node-version` },
};

async function bench() {
  const cwd = folderWith({ 'package/package.json': JSON.stringify(manifest), 'package/main.js': '' });
  const tarball = await buffer(create({ cwd, gzip: true }, ['package']));
  const registry = { answers: 'all' as 'all' | 'slowly' | 'nothing', asked: Promise.withResolvers<void>() };
  const server = createServer(({ url = '' }, response) => {
    if (registry.answers === 'nothing') return void response.writeHead(404).end();
    const versions = { [version]: { ...manifest, dist: { tarball: `${origin}/${name}.tgz` } } };
    if (!url.endsWith('.tgz')) return void response.end(JSON.stringify({ name, versions }));
    if (registry.answers === 'all') response.end(tarball);
    registry.asked.resolve();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const person = temporaryFolder();
  const inherited = Object.keys(process.env).filter((key) => key.startsWith('npm_config_'));
  const env = {
    ...Object.fromEntries(inherited.map((key) => [key, undefined])),
    HOME: person,
    XDG_CACHE_HOME: '',
    npm_config_registry: origin,
  };
  const adapters = join(person, '.cache/troupe/runtimes');
  const installed = () => readdirSync(adapters).filter((it) => it !== 'node');
  return { troupe: commandLine(), registry, env, person, installed };
}

test('the pinned version is installed on Troupe’s own Node, and a second time costs nothing', async () => {
  const { troupe, registry, env } = await bench();
  const { path } = await troupe.json<RuntimeOffer>(INSTALL, { env });
  expect(readFileSync(join(dirname(path!), 'node-version'), 'utf8')).toBe(`${process.versions.node}\n`);
  registry.answers = 'nothing';
  expect(await troupe.json(INSTALL, { env })).toMatchObject({ path });

  const again = await troupe.run([...INSTALL, '--again'], {
    env: { ...env, npm_config_cache: temporaryFolder() },
  });
  expect(again).toMatchObject({ status: 1, stderr: expect.stringMatching(/could not be installed[^]*404/) });
  expect(existsSync(path!)).toBe(true);
});

test('an interrupted installation leaves nothing', async () => {
  const { troupe, registry, env, installed } = await bench();
  registry.answers = 'slowly';
  const { child, ended } = troupe.start(INSTALL, { env });
  await registry.asked.promise;
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 1, stderr: 'The installation was cancelled.\n' });
  expect(installed()).toEqual([]);
});

test('what a killed installation left is no adapter, and the next one clears it away', async () => {
  const { troupe, registry, env, installed } = await bench();
  registry.answers = 'slowly';
  const { child, ended } = troupe.start(INSTALL, { env });
  await registry.asked.promise;
  child.kill('SIGKILL');
  await ended;
  expect(await troupe.text(['runtime', 'list'], { env })).toMatch(/opencode +not installed/);
  registry.answers = 'all';
  await troupe.text(INSTALL, { env });
  expect(installed()).toEqual([`opencode-${version}`]);
});

test('with no npm on the computer, a copy that is not the published one is not run', async () => {
  const { troupe, env, installed } = await bench();
  expect(await troupe.refusal(INSTALL, { env: { ...env, PATH: temporaryFolder() } })).toContain(
    'not the published one',
  );
  expect(installed()).toEqual([]);
});

test('an agent that the person uses is found by its folder', async () => {
  const { troupe, env, person } = await bench();
  folderWith({ '.codex/config.toml': '' }, person);
  const offers = await troupe.json<RuntimeOffer[]>(['runtime', 'list'], { env: { ...env, PATH: person } });
  expect(offers.filter(({ found }) => found)).toMatchObject([{ name: 'codex', path: null }]);
});
