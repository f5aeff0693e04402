import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import Docker from 'dockerode';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { engineAddress } from '#backends/docker/engine.ts';
import { ensureImage } from '#backends/docker/image.ts';
import { openBackend } from '#backends/index.ts';
import type { BackendSpec } from '#shared/backend.ts';
import { opened, run, say, specFor } from '#test/backends/support/remote-side.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { asTold, folderWith, textsIn, told } from '#test/support/folders.ts';
import { done, inTurn, NO_APPROVALS, shell, startTeam } from '#test/support/team.ts';
import { conformance } from './support/conformance.ts';
import { lacksDocker, startDockerd } from './support/dockerd.ts';
import { wholeJob } from './support/whole-job.ts';

describe.skipIf(lacksDocker)('docker', () => {
  let engine: Awaited<ReturnType<typeof startDockerd>>;
  const ownedBy = (profile: string, work: string, settings = {}): BackendSpec => {
    const spec = specFor(engine, settings);
    return { ...spec, owner: { ...spec.owner, profile, work } };
  };
  const containersOf = (profile: string) =>
    engine.docker.listContainers({ all: true, filters: { label: [`troupe.profile=${profile}`] } });

  beforeAll(async () => {
    engine = await startDockerd();
    // Left first and looked at last, so that the other tests fill the wait.
    await run(openBackend(ownedBy('gone', 't_1', { container_persistent: false }), null), 'true');
    await run(openBackend(ownedBy('lasting', 't_1'), null), 'echo kept >/installed');
    engine.drop();
  });
  afterAll(() => engine.stop());
  conformance(() => engine);
  wholeJob(() => engine, { container_persistent: false });

  test('a container has its limits, an init process, no network, and only the folders that it was given', async () => {
    const spec = ownedBy('limited', 't_1', {
      container_cpu: 0.5,
      container_memory: 64,
      container_persistent: false,
    });
    const shown = join(engine.folder, 'shown');
    mkdirSync(shown);
    const backend = opened({ ...spec, mounts: [...spec.mounts, { path: shown, writable: false }] });
    expect(await say(backend, 'cat /proc/1/comm; ls /sys/class/net; grep CapEff /proc/self/status')).toBe(
      'docker-init\nlo\nCapEff:\t00000000000000eb\n',
    );
    expect(await say(backend, `ls ${engine.folder}; touch ${shown}/x`)).toMatch(/^shown\nwork\n.*Read-only/);
    const [{ Id = '' } = {}] = await containersOf('limited');
    const { HostConfig } = await engine.docker.getContainer(Id).inspect();
    expect(HostConfig).toMatchObject({ NanoCpus: 5e8, Memory: 64 * 2 ** 20, PidsLimit: 1024 });

    await run(backend, 'touch /only-here');
    const next = opened({ ...spec, owner: { ...spec.owner, work: 't_2' } });
    expect(await next.files.stat('/only-here')).toBeNull();
  });

  test("what it writes is the person's, and its HOME can be written", async () => {
    const spec = ownedBy('plain', 't_1', { container_persistent: false });
    chmodSync(spec.workspace, 0o777);
    for (const id of ['getuid', 'getgid'] as const) vi.spyOn(process, id).mockReturnValue(4321);
    onTestFinished(() => void vi.restoreAllMocks());
    const backend = opened(spec);
    expect(await run(backend, 'touch made ~/made')).toEqual({ code: 0, text: '' });
    expect(statSync(join(spec.workspace, 'made'))).toMatchObject({ uid: 4321, gid: 4321 });
    expect((await backend.describe()).user).toBe('4321');
  });

  test("an agent's tasks share its lasting container, which shows them no secret and goes with the agent", async () => {
    const command = 'echo run >>/runs; cp /runs runs.txt; cat "$TROUPE_HOME"/profiles/ada/.env >>runs.txt';
    const config = { ada: `terminal: ${JSON.stringify(engine.settings)}\n${NO_APPROVALS}` };
    const team = await startTeam(inTurn(shell(command), done()), { config });
    const first = await team.create();
    const { task } = await team.until(
      await team.create({ parents: [first], checks: ['test -e /runs'] }),
      'done',
    );
    expect(readFileSync(join(task.workspace!, 'runs.txt'), 'utf8')).toBe('run\nrun\n');

    const filters = { label: [`troupe.home=${team.home}`] };
    expect(await team.cli.json(['-p', 'ada', 'backend', 'reset'])).toEqual({ removed: 1 });
    await team.call('backend.test', { profile: 'ada' });
    expect(await engine.docker.listContainers({ all: true, filters })).toHaveLength(1);
    await team.call('profile.delete', { profile: 'ada' });
    expect(await engine.docker.listContainers({ all: true, filters })).toEqual([]);
  });

  test('a task in a folder of the person’s sees that, and the files of its parent', async () => {
    const config = {
      ada: `terminal: ${JSON.stringify({ ...engine.settings, container_persistent: false })}`,
    };
    const team = await startTeam(asTold, { agents: ['ada', 'bob'], config });
    const parent = await team.create({ ...told('echo facts >facts'), assignee: 'bob' });
    const folder = folderWith({});
    const copy = told(`test -e /.dockerenv && cp ${team.home}/kanban/workspaces/${parent}/facts .`);
    await team.until(await team.create({ ...copy, parents: [parent], workspace: `dir:${folder}` }), 'done');
    expect(textsIn(folder)).toEqual({ facts: 'facts\n' });
  });

  test("after a crash a task's container removes itself, and a lasting one stops and keeps its files", async () => {
    await expect.poll(() => containersOf('gone')).toEqual([]);
    await expect.poll(() => containersOf('lasting')).toMatchObject([{ State: 'exited' }]);
    expect(await say(opened(ownedBy('lasting', 't_2')), 'cat /installed')).toBe('kept\n');
  });
});

test('the engine is the setting, then DOCKER_HOST, then the context, and one that is down is an error', async () => {
  const folder = temporaryFolder();
  const meta = join(folder, 'contexts/meta', createHash('sha256').update('colima').digest('hex'));
  mkdirSync(meta, { recursive: true });
  const Host = `unix://${folder}/absent.sock`;
  writeFileSync(join(folder, 'config.json'), JSON.stringify({ currentContext: 'colima' }));
  writeFileSync(join(meta, 'meta.json'), JSON.stringify({ Endpoints: { docker: { Host } } }));
  const spec = (credentials = {}, settings = {}) =>
    specFor(
      {
        folder,
        settings: { backend: 'docker' },
        credentials: { DOCKER_CONFIG: folder, ...credentials },
        stop() {},
      },
      settings,
    );

  expect(engineAddress(spec())).toBe(Host);
  expect(engineAddress(spec({ DOCKER_HOST: 'unix:///a' }))).toBe('unix:///a');
  expect(engineAddress(spec({ DOCKER_HOST: 'unix:///a' }, { docker_host: 'unix:///b' }))).toBe('unix:///b');
  expect(() => engineAddress(spec({ DOCKER_CONTEXT: 'typo' }))).toThrow('context "typo" does not exist');
  await expect(run(opened(spec()), 'true')).rejects.toThrow(`Docker does not answer at ${Host}`);
});

test('a missing image is fetched with progress, and a fetch that fails midway says why', async () => {
  const socketPath = join(temporaryFolder(), 'engine.sock');
  const layer = (id: string, current: number) => ({ id, status: 'Downloading', progressDetail: { current } });
  const server = createServer((request, response) => {
    if (request.method === 'GET') return void response.writeHead(404).end('{"message":"no such image"}');
    const last = request.url?.includes('tag=latest') ? { status: 'Done' } : { error: 'no space left' };
    for (const event of [layer('a', 1e6), layer('b', 2e6), layer('a', 3e6), last])
      response.write(`${JSON.stringify(event)}\r\n`);
    response.end();
  }).listen(socketPath);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const docker = new Docker({ socketPath, host: undefined, protocol: 'http' });

  const progress: string[] = [];
  await ensureImage(docker, 'big', ({ en }) => progress.push(en));
  expect(progress).toEqual(['Fetching big: 1 MB', 'Fetching big: 3 MB', 'Fetching big: 5 MB']);
  await expect(ensureImage(docker, 'big:2', () => {})).rejects.toThrow(
    'big:2 could not be fetched: no space left',
  );
});
