import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { leased } from '#backends/cloud/lease.ts';
import { endScopeThere } from '#backends/index.ts';
import { localTransport } from '#backends/local/transport.ts';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { backendKind } from '#shared/backends.ts';
import { newFolder } from '#test/backends/support/engines.ts';
import {
  countHere,
  type FarSide,
  opened,
  run,
  say,
  sleeper,
  specFor,
} from '#test/backends/support/remote-side.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { fakeClock } from '#test/support/clock.ts';
import { textsIn } from '#test/support/folders.ts';
import { calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';
import { conformance } from './support/conformance.ts';
import { startDaytona } from './support/daytona-server.ts';
import { startModal } from './support/modal-server.ts';
import { wholeJob } from './support/whole-job.ts';

const reachWith = (far: FarSide, credentials: Record<string, string>) =>
  opened(specFor({ ...far, credentials })).prepare(() => {});

describe('modal, on a loopback server', () => {
  let modal: Awaited<ReturnType<typeof startModal>>;
  beforeAll(async () => {
    modal = await startModal();
    vi.stubEnv('MODAL_SERVER_URL', modal.serverUrl);
    vi.stubEnv('MODAL_CONFIG_PATH', `${modal.folder}/absent.toml`);
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    await modal.stop();
  });
  conformance(() => modal);
  wholeJob(() => modal);

  test('a sandbox ends when idle, none is started just to be checked, and the next command gets a new one', async () => {
    modal.sandboxes.clear();
    const spec = specFor(modal, { container_memory: 512 });
    await endScopeThere(spec);
    expect(modal.sandboxes.size).toBe(0);
    const backend = opened(spec);
    await backend.prepare(() => {});
    modal.sandboxes.clear();
    expect(await say(backend, 'echo again')).toBe('again\n');
    expect([...modal.sandboxes.values()]).toMatchObject([
      { idleTimeoutSecs: 300, resources: { memoryMbMax: 512 } },
    ]);
  });

  async function teamOnModal(script: Script) {
    const team = await startTeam(script, { config: { ada: 'terminal: { backend: modal }' } });
    for (const key of Object.keys(backendKind('modal').secrets))
      await team.call('secret.set', { profile: 'ada', key, value: modal.credentials[key]! });
    return team;
  }

  function endSandboxes(): void {
    for (const name of modal.sandboxes.keys()) rmSync(join(modal.folder, name), { recursive: true });
    modal.sandboxes.clear();
  }

  test('a chat’s files outlive its sandbox, and can be undone and redone in the next', async () => {
    const team = await teamOnModal((request) => {
      if (lastText(request) === 'Write') return shell('printf kept >notes');
      return lastText(request) === 'Read' ? calls('read_file', { path: 'notes' }) : 'Done.';
    });
    const copy = join(team.folderOf('ada'), 'chat-files/modal');
    await team.chat('Write');
    const [{ id: session = '' } = {}] = await team.call('session.list', { profile: 'ada' });
    endSandboxes();
    expect(await team.call('session.undo', { profile: 'ada', session })).toMatchObject({ undone: ['notes'] });
    expect(textsIn(copy)).toEqual({});
    await team.call('session.redo', { profile: 'ada', session });
    endSandboxes();
    await team.chat('Read');
    expect(lastText(team.requests.at(-1)!)).toContain('kept');
  });

  test('a file that is attached to a chat outlives the sandbox too', async () => {
    const team = await teamOnModal(inTurn(shell('cat attachments/*/plan'), 'Read.'));
    await team.call('chat.attach', { profile: 'ada', name: 'plan', data: btoa('attached') });
    endSandboxes();
    await team.chat('Read it');
    expect(lastText(team.requests.at(-1)!)).toBe('attached');
  });

  test('a task’s files come home after each step, while the model thinks', async () => {
    const thought = Promise.withResolvers<ReturnType<typeof done>>();
    const team = await teamOnModal(inTurn(shell('printf early >draft'), () => thought.promise));
    const id = await team.create();
    await expect.poll(() => textsIn(join(team.home, 'kanban/workspaces', id))).toEqual({ draft: 'early' });
    thought.resolve(done());
    await team.until(id, 'done');
    expect(await team.call('task.undo', { id })).toEqual({ undone: ['draft'], conflicts: [] });
  });

  test('no task works in a folder that would go with the sandbox', async () => {
    const team = await startTeam(() => done(), {
      config: { ada: 'terminal: { backend: modal, cwd: /app }' },
    });
    await expect(team.create({ workspace: 'dir:/app' })).rejects.toThrow('thrown away when it goes idle');
    expect((await team.show(await team.create({ triage: true }))).task.workspaceKind).toBe('scratch');
  });

  test('a missing or wrong token is named', async () => {
    await expect(reachWith(modal, {})).rejects.toThrow('ada has no secret MODAL_TOKEN_ID');
    await expect(reachWith(modal, { ...modal.credentials, MODAL_TOKEN_SECRET: 'no' })).rejects.toThrow(
      /Modal.*Token not found/,
    );
  });
});

describe('daytona, on a loopback server', () => {
  let daytona: Awaited<ReturnType<typeof startDaytona>>;
  beforeAll(async () => void (daytona = await startDaytona()));
  afterAll(() => daytona.stop());
  conformance(() => daytona);
  wholeJob(() => daytona);

  test('a sandbox stops when idle and is woken with its files, and no session is left in it', async () => {
    const spec = specFor(daytona);
    const first = opened(spec);
    await run(first, 'echo kept >note');
    await first.close();
    await expect.poll(daytona.terminals).toBe(0);
    const [sandbox] = daytona.sandboxes.values();
    expect(sandbox).toMatchObject({ autoStopInterval: 5 });

    sandbox!.state = 'stopped';
    await endScopeThere(spec);
    expect(sandbox!.state).toBe('stopped');
    expect(await say(opened(spec), 'cat note')).toBe('kept\n');
    await opened(specFor(daytona, { container_persistent: false })).prepare(() => {});
    expect([...daytona.sandboxes.values()].at(-1)).toMatchObject({ autoDeleteInterval: 0 });
  });

  test('a missing or wrong key is named', async () => {
    await expect(reachWith(daytona, {})).rejects.toThrow('ada has no secret DAYTONA_API_KEY');
    await expect(reachWith(daytona, { DAYTONA_API_KEY: 'no' })).rejects.toThrow(
      /Daytona.*Invalid credentials/,
    );
  });
});

test('what runs in a sandbox is killed when its lease is no longer renewed', async () => {
  const spec = specFor({ folder: temporaryFolder(), settings: {}, stop() {} });
  fakeClock({ toFake: ['setInterval', 'clearInterval'] });
  const transport = leased(await localTransport({ ...spec, scope: 'unleased' }), {
    scope: spec.scope,
    // The command has to start within two of these.
    seconds: 1.5,
  });
  onTestFinished(() => transport.close?.());
  const child = sleeper();
  const channel = await transport.exec(`${child}; :`);
  expect(await channel.closed).toBeNull();
  // The shell that closes the channel may be killed a moment before its child.
  await expect.poll(() => countHere(child)).toBe(0);
});

// These start real sandboxes, which cost money.
for (const backend of ['modal', 'daytona']) {
  const credentials = Object.fromEntries(
    Object.keys(backendKind(backend).secrets).map((name) => [name, process.env[name] ?? '']),
  );
  describe.skipIf(Object.values(credentials).includes(''))(`${backend}, live`, { timeout: 600_000 }, () => {
    let folder: string;
    const stop = () => rmSync(folder, { recursive: true, force: true });
    beforeAll(() => void (folder = newFolder()));
    afterAll(stop);
    conformance(() => ({ folder, settings: { backend, container_persistent: false }, credentials, stop }), {
      hosted: true,
    });
  });
}
