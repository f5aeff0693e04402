// Each writer meets a real disk that is nearly full: it says so, and leaves what was there.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { trustHost } from '#backends/ssh/known-hosts.ts';
import { addMissingFiles, DEFAULT_PERSONA } from '#host/agents/profiles/layout.ts';
import { connect } from '#host/app/link/connect.ts';
import { openDatabase } from '#host/base/storage/database.ts';
import { CLI, commandLine, commandLineWithModel, WORKER } from '#test/support/cli.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { NO_SMALL_DISK, smallDisk } from '#test/support/small-disk.ts';
import { failure, toolBench } from '#test/support/tools.ts';

const FULL = /disk is full|Free some disk space/;
const REFUSED = { status: 1, said: expect.stringMatching(FULL), isUnchanged: true };

/** Does not compress. */
const noise = (characters: number): string => randomBytes(characters / 2).toString('hex');

const skill = (body: string): string => `---\nname: notes\ndescription: Take notes.\n---\n${body}\n`;

/** A home on the small disk, held open so that its databases have their room before the disk fills. */
async function smallHome(files: Record<string, string> = {}) {
  const disk = smallDisk();
  const troupe = commandLine(folderWith(files, disk.path));
  const host = await connect({ home: troupe.home, role: 'app', workerEntry: WORKER });
  onTestFinished(() => host.close({ now: true }));
  const plainFiles = () =>
    Object.entries(textsIn(troupe.home)).filter(([path]) => !/\.db(-wal|-shm)?$|^(logs|run)\//.test(path));

  /** Runs a command with this many bytes free. */
  async function tryWith(free: number, args: string[], stdin?: string) {
    const before = plainFiles();
    disk.leave(free);
    const { status, stdout, stderr } = await troupe.run(args, { stdin });
    return { status, said: stdout + stderr, isUnchanged: isDeepStrictEqual(plainFiles(), before) };
  }
  return { disk, troupe, call: host.call, tryWith };
}

describe.skipIf(NO_SMALL_DISK)('on a nearly full disk', () => {
  test.each([
    ['patch', { old_string: 'start', new_string: 'begin' }],
    ['write_file', { content: noise(200_000) }],
  ])('%s leaves the file whole', async (name, args) => {
    const disk = smallDisk();
    const files = { big: `start\n${noise(809_000)}` };
    const path = join(folderWith(files, disk.path), 'big');
    const { tool } = await toolBench();
    disk.leave(100_000);
    expect(await tool(name, { path, ...args })).toMatchObject(failure(FULL));
    expect(textsIn(disk.path)).toEqual(files);
  });

  const comments = `# ${noise(200_000)}\n`;
  test.each([
    ['secret set', { '.env': `${comments}OTHER=kept\n` }, ['secret', 'set', 'NEW']],
    ['config set', { 'config.yaml': comments }, ['config', 'set', 'terminal.timeout', '9']],
    ['profile edit', { 'profile.yaml': comments }, ['profile', 'edit', 'default', '--description', 'New']],
    [
      'memory add',
      { 'config.yaml': 'memory: { memory_char_limit: 300000 }', 'memories/MEMORY.md': comments },
      ['memory', 'add', 'New'],
    ],
    ['a clone', { 'skills/notes/big.txt': comments }, ['profile', 'create', 'twin', '--clone-all']],
  ])('%s changes nothing', async (_, files, args) => {
    expect(await (await smallHome(files)).tryWith(100_000, args, 'value')).toEqual(REFUSED);
  });

  test('an edited persona or skill stays as it was', async () => {
    const files = { 'SOUL.md': 'Mine.\n', 'skills/notes/SKILL.md': skill('Mine.') };
    const { disk, call } = await smallHome(files);
    disk.leave(60_000);
    const [profile, text] = ['default', skill(noise(90_000))];
    await expect(call('profile.update', { profile, persona: text })).rejects.toThrow(FULL);
    await expect(call('skill.edit', { profile, name: 'notes', text })).rejects.toThrow(FULL);
    expect(textsIn(disk.path)).toMatchObject(files);
  });

  test('a skill that is being replaced stays', async () => {
    const { tryWith } = await smallHome({ 'skills/notes/SKILL.md': skill('Mine.') });
    const source = folderWith({ 'SKILL.md': skill('New.'), 'big.txt': noise(400_000) });
    expect(await tryWith(100_000, ['skills', 'add', source, '--replace'])).toEqual(REFUSED);
  });

  test('no part of an attachment is kept', async () => {
    const { call, tryWith } = await smallHome();
    const { id } = await call('task.create', { title: 'A job' });
    expect(
      await tryWith(100_000, ['kanban', 'attach', id, join(folderWith({ big: noise(400_000) }), 'big')]),
    ).toEqual(REFUSED);
  });

  test('no part of a chat’s attachment is kept', async () => {
    const { disk, call } = await smallHome();
    disk.leave(100_000);
    const file = { profile: 'default', name: 'big', data: noise(400_000) };
    await expect(call('chat.attach', file)).rejects.toThrow(FULL);
    expect(textsIn(join(disk.path, 'workspace'))).toEqual({});
  });

  test('today’s backup is not replaced by part of one', async () => {
    const { disk, troupe, tryWith } = await smallHome();
    await troupe.text(['backup']);
    const before = textsIn(join(disk.path, 'backups'));
    expect(await tryWith(50_000, ['backup'])).toEqual(REFUSED);
    expect(textsIn(join(disk.path, 'backups'))).toEqual(before);
  });

  test('a database is not migrated without its backup', () => {
    const disk = smallDisk();
    const file = join(disk.path, 'old.db');
    const first = 'CREATE TABLE t (v); INSERT INTO t VALUES (randomblob(400000))';
    openDatabase(file, [first]).close();
    disk.leave(100_000);
    expect(() => openDatabase(file, [first, 'DROP TABLE t'])).toThrow(FULL);
    expect(readdirSync(join(disk.path, 'backups'))).toEqual([]);
    const db = openDatabase(file, [first]);
    expect(db.column('SELECT length(v) FROM t')).toEqual([400_000]);
    db.close();
  });

  test('a restore moves nothing, and works once there is room', async () => {
    const disk = smallDisk();
    const troupe = commandLine(disk.path);
    await troupe.text(['kanban', 'create', 'Kept']);
    await troupe.text(['backup']);
    folderWith({ 'kanban.db': 'damaged'.repeat(1000) }, disk.path);
    const before = readdirSync(disk.path);
    disk.leave(50_000);
    expect(await troupe.refusal(['doctor', '--restore'])).toMatch(FULL);
    expect(readdirSync(disk.path)).toEqual(before);
    disk.free();
    await troupe.run(['doctor', '--restore']);
    expect(await troupe.text(['kanban', 'list'])).toContain('Kept');
  });

  test('an import blames the disk, and adds no agent', async () => {
    const source = commandLine(folderWith({ 'SOUL.md': noise(400_000) }));
    const archive = join(folderWith({}), 'agent.tar.gz');
    await source.text(['profile', 'export', 'default', '-o', archive]);
    expect(
      await (await smallHome()).tryWith(100_000, ['profile', 'import', archive, '--name', 'new']),
    ).toEqual(REFUSED);
  });

  test('an import from Hermes copies no part of a file, and finishes once there is room', async () => {
    const big = noise(800_000);
    const hermes = folderWith({
      'config.yaml': 'model: { default: some }',
      'SOUL.md': 'Hi.',
      'workspace/big': big,
    });
    const { disk, troupe } = await smallHome();
    const copies = () => Object.entries(textsIn(disk.path)).filter(([path]) => path.endsWith('big'));
    disk.leave(300_000);
    expect(await troupe.refusal(['import', 'hermes', hermes])).toMatch(FULL);
    expect(copies()).toEqual([]);
    disk.free();
    await troupe.text(['import', 'hermes', hermes]);
    expect(copies()).toEqual([['workspace/big', big]]);
  });

  test.each([
    ['sessions export', ['sessions', 'export']],
    ['profile export', ['profile', 'export', 'default', '--force']],
  ])('%s leaves the earlier export', async (_, args) => {
    const { troupe } = await commandLineWithModel(() => 'Noted.');
    await troupe.text(['chat'], { stdin: noise(100_000) });
    const disk = smallDisk();
    const file = join(folderWith({ out: 'earlier' }, disk.path), 'out');
    disk.leave(20_000);
    expect(await troupe.refusal([...args, '-o', file])).toMatch(FULL);
    expect(textsIn(disk.path)).toEqual({ out: 'earlier' });
  });

  test('a command whose redirected output is cut fails', async () => {
    const troupe = commandLine();
    await troupe.text(['kanban', 'create', 'Long', '--body', noise(50_000)]);
    const disk = smallDisk();
    const out = openSync(join(disk.path, 'out'), 'w');
    disk.leave(20_000);
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'kanban', 'list', '--json'], {
      env: troupe.environment,
      stdio: ['ignore', out, 'pipe'],
      encoding: 'utf8',
    });
    closeSync(out);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(FULL) });
  });

  test('an alias that is made again still works', async () => {
    const [troupe, disk] = [commandLine(), smallDisk()];
    const args = ['profile', 'alias', 'default', '--name', 'helper-of-mine', '--dir', disk.path];
    await troupe.run(args);
    const before = textsIn(disk.path);
    disk.leave(0);
    expect(await troupe.refusal(args.with(4, 'another-of-mine'))).toMatch(FULL);
    expect(await troupe.refusal(args)).toMatch(FULL);
    expect(textsIn(disk.path)).toEqual(before);
  });

  test('known_hosts gets no half of a line', async () => {
    const disk = smallDisk();
    const files = { known_hosts: `${'#'.repeat(4080)}\n` };
    const file = join(folderWith(files, disk.path), 'known_hosts');
    disk.leave(0);
    const key = { host: 'box', fingerprint: '', line: `box ssh-ed25519 ${noise(68)}`, file };
    await expect(trustHost(key)).rejects.toThrow(FULL);
    expect(textsIn(disk.path)).toEqual(files);
  });

  test('a first start leaves no empty persona behind', () => {
    const disk = smallDisk();
    disk.leave(0);
    expect(() => addMissingFiles(disk.path)).toThrow(FULL);
    expect(existsSync(join(disk.path, 'SOUL.md'))).toBe(false);
    disk.free();
    addMissingFiles(disk.path);
    expect(readFileSync(join(disk.path, 'SOUL.md'), 'utf8')).toBe(DEFAULT_PERSONA);
  });
});
