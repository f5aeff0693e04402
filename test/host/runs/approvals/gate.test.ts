// Approvals where no sandbox contains the risk. The commands that run are aimed at the test's own temporary folders.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { InboxItem } from '#shared/inbox.ts';
import { LIMITS } from '#shared/workspace.ts';
import { lacks } from '#test/backends/support/engines.ts';
import { SSHD, startSshd } from '#test/backends/support/sshd.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { everything } from '#test/support/everything.ts';
import { folderWith } from '#test/support/folders.ts';
import { calls, done, inTurn, lastText, makeHome, shell, startTeam, UNCONFINED } from '#test/support/team.ts';

function folderWithNotes() {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'notes'));
  return { folder, notes: join(folder, 'notes') };
}

/** One chat, whose agent makes the call that each message names and replies with its result. */
async function chatBench(config = '') {
  const team = await startTeam(
    (request) =>
      request.messages.at(-1)!.role === 'user'
        ? calls(...(JSON.parse(lastText(request)) as [string, unknown]))
        : lastText(request),
    { agents: ['ada', 'bob'], config: { default: UNCONFINED, ada: config } },
  );
  let session: string | undefined;
  async function tool(name: string, args: object) {
    const end = await team.chat(JSON.stringify([name, args]), { session });
    session = end.session.id;
    return end;
  }
  const resumed = () => team.call('chat.wait', { profile: 'ada', session: session! });
  return {
    ...team,
    tool,
    workspace: join(team.folderOf('ada'), 'workspace'),
    sh: (command: string, more = {}) => tool('terminal', { command, ...more }),
    approve: ({ id }: InboxItem, always = false) => team.call('inbox.approve', { id, always }).then(resumed),
    deny: ({ id }: InboxItem, note?: string) => team.call('inbox.deny', { id, note }).then(resumed),
    /** The risks that a call is asked about. It is denied. */
    async risksOf(name: string, args: object) {
      const { waitingOn } = await tool(name, args);
      if (waitingOn) await team.call('inbox.deny', { id: waitingOn.id }).then(resumed);
      return waitingOn?.detail.approval?.risks ?? [];
    },
  };
}

test('a chat asks before it destroys what undo could not restore, and not otherwise', async () => {
  const { workspace, risksOf } = await chatBench();
  // It takes no room on the disk.
  truncateSync(
    join(folderWith({ 'film.mov': '', 'notes.txt': 'a', '.git/HEAD': 'b' }, workspace), 'film.mov'),
    LIMITS.folderBytes + 1,
  );

  expect(await risksOf('terminal', { command: 'rm *' })).toEqual(['irreversible']);
  expect(await risksOf('write_file', { path: '.git/HEAD', content: '' })).toEqual(['irreversible']);
  expect(await risksOf('execute_code', { code: 'import os\nos.remove("film.mov")' })).toEqual([
    'irreversible',
  ]);
  expect(await risksOf('terminal', { command: 'rm *.txt; echo x > .git/new' })).toEqual([]);
  expect(readdirSync(workspace).sort()).toEqual(['.git', 'film.mov']);
});

test('an approval outlasts kill -9 of the host, and its command then runs once with no extra model call', async () => {
  const { folder, notes } = folderWithNotes();
  const ledger = join(folder, 'ledger');
  const { cli, createByCommand, requests } = await makeHome(
    inTurn(shell(`echo ran >> ${ledger}; rm -r ${notes}`), done()),
  );
  const id = await createByCommand();
  const host = cli.start(['gateway', 'run']);
  await expect.poll(() => requests.length).toBe(1);
  await expect.poll(() => cli.json(['inbox', 'list'])).toHaveLength(1);
  host.child.kill('SIGKILL');
  await host.ended;

  expect((await cli.run(['kanban', 'run'])).status).toBe(1);
  const [item] = await cli.json<InboxItem[]>(['inbox', 'list']);
  expect(item).toMatchObject({
    kind: 'approval',
    task: id,
    message: expect.stringContaining(`rm -r ${notes}`),
  });
  expect(existsSync(ledger)).toBe(false);
  const inAgentShell = { env: { TROUPE_PROFILE: 'ada' } };
  expect(await cli.refusal(['inbox', 'approve', item!.id], inAgentShell)).toMatch(/only read/);

  await cli.text(['inbox', 'approve', item!.id]);
  expect((await cli.run(['kanban', 'run'])).status).toBe(0);
  expect(readFileSync(ledger, 'utf8')).toBe('ran\n');
  expect(existsSync(notes)).toBe(false);
  expect(requests.map(({ step }) => step)).toEqual([0, 1]);
});

test('a waiting task is blocked with no worker, and neither a no nor an unblock runs its command', async () => {
  const { notes } = folderWithNotes();
  const remove = shell(`rm -r ${notes}`);
  const team = await startTeam(inTurn(remove, remove, done()));
  const id = await team.create();
  const { task } = await team.until(id, 'blocked');
  expect(task.waiting?.message).toContain('Deletes a folder');

  const [first] = await team.call('inbox.list', {});
  await team.call('inbox.deny', { id: first!.id, note: 'Those are mine.' });
  await expect.poll(() => team.requests.length).toBe(2);
  expect(lastText(team.requests[1]!)).toMatch(/denied this[^]*Those are mine\./);
  await team.until(id, 'blocked');
  await team.call('task.unblock', { id });
  await team.until(id, 'done');
  expect(lastText(team.requests[2]!)).toContain('without approving');
  expect(existsSync(notes)).toBe(true);
});

test('always holds for one command in one folder, until it is revoked', async () => {
  const bench = await chatBench('# Mine\napprovals:\n  allow:\n    - sudo true # harmless');
  const command = 'mkdir -p old && rm -r old && echo gone';
  const { waitingOn } = await bench.sh(command);
  expect(waitingOn?.detail.approval).toMatchObject({ command, directory: bench.workspace, backend: 'local' });
  expect((await bench.approve(waitingOn!, true)).reply).toBe('gone');
  expect((await bench.sh(command)).reply).toBe('gone');
  expect(await bench.risksOf('terminal', { command, workdir: temporaryFolder() })).toEqual(['delete']);
  expect(await bench.risksOf('terminal', { command: `${command}; rm -r other` })).toEqual(['delete']);

  const [, standing] = await bench.cli.json<{ id: string }[]>(['-p', 'ada', 'approvals', 'list']);
  expect(await bench.cli.text(['-p', 'ada', 'approvals', 'revoke', standing!.id])).toContain(command);
  expect(await bench.risksOf('terminal', { command })).toEqual(['delete']);
  expect(readFileSync(join(bench.folderOf('ada'), 'config.yaml'), 'utf8')).toContain('sudo true # harmless');
});

test('a yes is asked for again when the command would now touch something else', async () => {
  const bench = await chatBench();
  const [first, second] = [folderWithNotes(), folderWithNotes()];
  await bench.sh(`export TARGET=${first.notes}`);
  await bench.approve((await bench.sh('rm -r "$TARGET"')).waitingOn!, true);
  await bench.sh(`export TARGET=${second.notes}`);
  expect(await bench.risksOf('terminal', { command: 'rm -r "$TARGET"' })).toEqual(['delete']);
  expect([first, second].map(({ notes }) => existsSync(notes))).toEqual([false, true]);
});

test('a yes given for one folder does not carry over to another', async () => {
  const bench = await chatBench();
  const { notes } = folderWithNotes();
  const { waitingOn } = await bench.sh('rm -r notes');
  await bench.call('config.set', { profile: 'ada', values: { 'terminal.cwd': join(notes, '..') } });
  const again = await bench.approve(waitingOn!);
  expect(again.waitingOn?.detail.approval?.paths).toEqual([notes]);
  expect(existsSync(notes)).toBe(true);
});

test.skipIf(lacks(SSHD, 'setsid'))('a yes for an SSH host does not carry over to this computer', async () => {
  const sshd = await startSshd();
  onTestFinished(() => sshd.stop());
  const bench = await chatBench(`terminal: ${JSON.stringify(sshd.settings)}`);
  expect((await bench.sh('mkdir dist && rm -r dist; echo one')).reply).toBe('one');
  expect((await bench.sh('mkdir dist && rm -r dist; echo two')).reply).toBe('two');
  expect(await bench.risksOf('write_file', { path: '~/aside', content: 'x' })).toEqual(['outside']);

  const { notes } = folderWithNotes();
  const { waitingOn } = await bench.sh(`rm -r ${notes}`, { workdir: '/' });
  expect(waitingOn?.detail.approval?.backend).toMatch(/^ssh /);
  await bench.call('config.set', { profile: 'ada', values: { 'terminal.backend': 'local' } });
  expect((await bench.approve(waitingOn!)).waitingOn?.detail.approval?.backend).toBe('local');
  expect(existsSync(notes)).toBe(true);
});

test('patterns allow single steps, and a forbidden one is refused even when approvals are off', async () => {
  const bench = await chatBench(
    'approvals: { allow: ["rm -rf drafts/*", "echo *"], deny: ["touch *.lock"] }',
  );
  expect((await bench.sh('rm -rf drafts/a; echo gone')).reply).toBe('gone');
  expect(await bench.risksOf('terminal', { command: 'rm -rf drafts/a && rm -rf src' })).toEqual(['delete']);
  expect(await bench.risksOf('terminal', { command: 'echo x >> ../SOUL.md' })).toEqual(['outside']);

  await bench.cli.text(['-p', 'ada', 'config', 'set', 'approvals.mode', 'off']);
  expect((await bench.sh('rm -rf src; echo gone')).reply).toBe('gone');
  expect((await bench.sh(`sh -c 'env /usr/bin/touch a.lock'`)).reply).toContain('forbidden "touch *.lock"');
  expect((await bench.sh('touch B.LOCK')).reply).toContain('forbidden "touch *.lock"');
  expect(existsSync(join(bench.workspace, 'a.lock'))).toBe(false);
});

test('file tools, programs and input to a process meet the same gate', async () => {
  const { tool, risksOf, sh, workspace, folderOf } = await chatBench();
  const { notes } = folderWithNotes();
  await sh('true');
  symlinkSync(folderOf('bob'), join(workspace, 'link'));
  expect(await risksOf('write_file', { path: 'a/config.yaml', content: 'x' })).toEqual([]);
  expect(await risksOf('write_file', { path: join(notes, 'a'), content: 'x' })).toEqual([]);
  expect(await risksOf('write_file', { path: 'link/SOUL.md', content: 'x' })).toEqual(['profile']);
  expect(await risksOf('patch', { path: '../config.yaml', old_string: 'a', new_string: 'b' })).toEqual([
    'troupe',
  ]);
  expect(await risksOf('read_file', { path: '../.env' })).toEqual(['troupe']);
  expect(await risksOf('search_files', { pattern: 'KEY', path: folderOf('default') })).toEqual(['troupe']);
  const code = `require('fs').rmSync('${notes}', { recursive: true })`;
  expect(await risksOf('execute_code', { code, language: 'javascript' })).toEqual(['delete']);

  for (const [command, risks] of [
    ['sh', ['delete']],
    ['cat', []],
  ] as const) {
    const [id] = /(?<=Started )\S+/.exec((await tool('terminal', { command, background: true })).reply)!;
    expect(await risksOf('process', { action: 'write', id, data: `rm -r ${notes}\n` })).toEqual(risks);
  }
  expect(existsSync(notes)).toBe(true);
});

test('an MCP tool asks unless it is marked read-only, and always covers any arguments', async () => {
  const bench = await chatBench(`mcp_servers: ${JSON.stringify({ all: everything })}`);
  expect((await bench.tool('mcp_all_echo', { message: 'hi' })).reply).toContain('hi');
  const { waitingOn } = await bench.tool('mcp_all_toggle_simulated_logging', {});
  expect(waitingOn?.detail.approval?.risks).toEqual(['mcp']);
  expect((await bench.approve(waitingOn!, true)).reply).toContain('Started');
  expect(await bench.risksOf('mcp_all_toggle_simulated_logging', { other: 1 })).toEqual([]);
});

test("a check that an agent wrote asks, and the person's own does not", async () => {
  const [own, written] = [folderWithNotes(), folderWithNotes()];
  const create = calls('kanban_create', {
    title: 'Second',
    assignee: 'bob',
    checks: [`rm -r ${written.notes}`],
  });
  const team = await startTeam(
    (request) => (request.key === 'key-of-ada' && request.step === 0 ? create : done()),
    {
      agents: ['ada', 'bob'],
      config: { default: UNCONFINED },
    },
  );
  await team.until(await team.create({ checks: [`rm -r ${own.notes}`] }), 'done');
  await expect.poll(() => team.call('inbox.list', {})).toHaveLength(1);
  const [item] = await team.call('inbox.list', {});
  expect([own, written].map(({ notes }) => existsSync(notes))).toEqual([false, true]);
  await team.call('inbox.approve', { id: item!.id });
  await team.until(item!.task!, 'done');
  expect(existsSync(written.notes)).toBe(false);
});

test("a subagent's risky command waits on its parent's task", async () => {
  const { notes } = folderWithNotes();
  const team = await startTeam(({ messages, step }) => {
    if (messages.some(({ role, text }) => role === 'user' && text.includes('A job'))) {
      return step === 0 ? calls('delegate_task', { goal: 'Tidy' }) : done();
    }
    return step === 0 ? shell(`rm -r ${notes}`) : 'Tidied.';
  });
  const id = await team.create();
  await team.until(id, 'blocked');
  const [item] = await team.call('inbox.list', {});
  expect(item).toMatchObject({ kind: 'approval', task: id });
  await team.call('inbox.approve', { id: item!.id });
  await team.until(id, 'done');
  expect(existsSync(notes)).toBe(false);
});

test('at the command line a chat shows what it asks, with nothing hidden, and goes on after a no', async () => {
  const { cli } = await makeHome(inTurn(shell('rm -r notes # \u202E\u001B[2K'), lastText), {
    config: { ada: UNCONFINED },
  });
  const asked = await cli.text(['-p', 'ada', 'chat', '-q', 'Tidy']);
  expect(asked).toContain(String.raw`rm -r notes # \u{202e}\u{1b}[2K`);
  const [id] = /i_\w+/.exec(asked)!;
  expect(await cli.text(['inbox', 'deny', id, 'Keep them.'])).toContain('Their note: Keep them.');
  expect(await cli.refusal(['inbox', 'approve', id])).toContain('may have been answered');
});

test('a chat at the terminal takes y as its answer', async () => {
  const { notes } = folderWithNotes();
  const { cli } = await makeHome(inTurn(shell(`rm -r ${notes}`), 'Tidied.'));
  const { type, screen } = cli.onTerminal(['-p', 'ada', 'chat']);
  await expect.poll(screen).toMatch(/>$/);
  type('Tidy\r');
  await expect.poll(screen).toMatch(/Type y to allow it once[^]*>$/);
  type('y\r');
  await expect.poll(screen).toContain('Tidied.');
  expect(existsSync(notes)).toBe(false);
});
