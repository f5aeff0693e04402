// What the person is told of the sandbox, and what they can choose. Each is aimed at a temporary home.
import { globSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Finding } from '#shared/api/maintenance.ts';
import { describeFolder } from '#shared/approvals.ts';
import type { Task } from '#shared/board.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { everything } from '#test/support/everything.ts';
import { asTold, told } from '#test/support/folders.ts';
import { pathWithBrokenSandbox } from '#test/support/no-sandbox.ts';
import { startPuppets } from '#test/support/puppet.ts';
import { NO_SANDBOX, plantPerson, sandboxBench } from '#test/support/sandbox.ts';
import { startTeam } from '#test/support/team.ts';

const WHERE = 'if [ -r ~/.ssh/id_ed25519 ]; then echo outside; else echo inside; fi';

function breakSandbox() {
  vi.stubEnv('PATH', pathWithBrokenSandbox(temporaryFolder()));
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.for([
  ['/work/site', '/work/site'],
  ['<scratch>', 'any task’s scratch folder'],
  ['<worktree of /work/site>/docs', 'docs in any task’s worktree of /work/site'],
])('a rule’s folder %s reads as %s', ([directory, words]) => {
  expect(describeFolder(directory!).en).toBe(words);
});

describe.skipIf(NO_SANDBOX)('a sandbox', () => {
  test('is described with what it hides, and with the listed paths that it ignores', async () => {
    const { cli, home, person } = await sandboxBench({ config: 'terminal: { network: false }' });
    const ignored = `${home}/profiles/bob is ignored`;
    const set = await cli.run([
      '-p',
      'ada',
      'config',
      'set',
      'terminal.writable',
      `[~/Documents, ${home}/profiles/bob]`,
    ]);
    expect(set.stderr).toContain(ignored);
    const text = await cli.text(['-p', 'ada', 'backend', 'sandbox']);
    for (const words of ['Mode: auto', '  ~/Documents\n', ignored, `${person}/.ssh`, 'no network'])
      expect(text).toContain(words);
  });

  test('says why it is off', async () => {
    const { call, set } = await sandboxBench({ config: 'approvals: { mode: off }' });
    expect((await call('backend.sandbox', { profile: 'ada' })).state).toBe('unguarded');
    await set({ 'terminal.sandbox': false });
    expect((await call('backend.sandbox', { profile: 'ada' })).state).toBe('off');
  });

  test('is named in an approval, whose paths can be allowed at the command line', async () => {
    const { cli, sh, person } = await sandboxBench();
    const { id } = await sh('echo one > ~/Documents/one.txt', { unsandboxed: true, reason: 'To save\nit.' });
    const text = await cli.text(['inbox', 'list']);
    for (const words of [
      'Runs: Outside the sandbox',
      'reason: To save it.',
      `Write in ${person}/Documents`,
      `approve ${id} --paths`,
    ])
      expect(text).toContain(words);
    await cli.text(['inbox', 'approve', id, '--paths']);
    expect(readFileSync(join(person, 'Documents/one.txt'), 'utf8')).toBe('one\n');
    expect(await cli.json(['-p', 'ada', 'config', 'get', 'terminal.writable'])).toEqual([
      join(person, 'Documents'),
    ]);
  });

  test('lets out only the checks that the person has marked', async () => {
    plantPerson();
    const { cli, call, until } = await startTeam(asTold);
    const { id } = await cli.json<Task>([
      'kanban',
      'create',
      'Check',
      '--body',
      told('true').body,
      '--check',
      WHERE,
      '--unsandboxed-check',
      `${WHERE} # marked`,
    ]);
    await call('task.assign', { id, assignee: 'ada' });
    await until(id, 'done');
    expect((await call('task.receipt', { id })).checks).toMatchObject([
      { unsandboxed: false, result: { output: 'inside' } },
      { unsandboxed: true, result: { output: 'outside' } },
    ]);
  });

  test.for([
    [true, 'inside'],
    [false, 'outside'],
  ] as const)('with the box of an MCP program at %s has it run %s', async ([sandbox, side]) => {
    const { call, tool, home } = await sandboxBench({ config: 'approvals: { mode: off }' });
    const { command, args, env } = everything;
    const target = { command: 'sh', args: ['-c', `SIDE=$(${WHERE}) exec "$@"`, 'sh', command, ...args], env };
    expect(await call('mcp.save', { profile: 'ada', name: 'all', target, sandbox })).toMatchObject({
      sandbox,
      problem: null,
    });
    expect(globSync(join(home, 'sandbox/live/*'))).toEqual([]);
    expect(JSON.parse((await tool('mcp_all_get_env', {})).text).SIDE).toBe(side);
  });
});

describe('a check’s mark', () => {
  test('stays when the checks are set as before, and goes when the command line names the check without it', async () => {
    const { cli, call } = await startTeam(asTold);
    const { id } = await call('task.create', { title: 'Check', checks: ['one', 'two'] });
    const marks = async () =>
      (await call('task.receipt', { id })).checks.map(({ unsandboxed }) => unsandboxed);
    expect(await cli.text(['kanban', 'checks', id, '--unsandboxed-check', 'two'])).toMatch(
      /two +outside the sandbox/,
    );
    await call('task.setChecks', { id, checks: ['one', 'two', 'three'] });
    expect(await marks()).toEqual([false, true, false]);
    await cli.text(['kanban', 'checks', id, 'two']);
    expect(await marks()).toEqual([false]);
  });

  test('is refused to an agent, and to a check that an agent wrote', async () => {
    const { call } = await startTeam(() => 'Hello.');
    const chat = {
      profile: 'ada',
      session: (await call('chat.send', { profile: 'ada', text: 'Hello.' })).id,
    };
    const creating = async () => call('task.create', { title: 'Check', chat, unsandboxedChecks: ['one'] });
    await expect(creating).rejects.toThrow('An agent wrote');
    const { id } = await call('task.create', { title: 'Check', chat, checks: ['one'] });
    await expect(async () =>
      call('task.setChecks', { id, checks: [], unsandboxedChecks: ['one'] }),
    ).rejects.toThrow('An agent wrote');
    expect((await call('task.receipt', { id })).checks).toMatchObject([
      { command: 'one', unsandboxed: false },
    ]);
  });
});

describe.skipIf(NO_SANDBOX || process.platform !== 'linux')('a sandbox that cannot start', () => {
  const CAUSE = /The sandbox cannot start.*No permissions/;

  test('is explained at set-up, in a chat, on the board and by the doctor', async () => {
    breakSandbox();
    const { cli, call } = await startTeam(() => 'Hello.');
    for (const command of ['config set model.default scripted', 'chat -q Hello', 'kanban run'])
      expect((await cli.run(['-p', 'ada', ...command.split(' ')])).stderr).toMatch(CAUSE);
    const found = async () => (await call('home.check', {})).find(({ area }: Finding) => area === 'sandbox');
    expect(await found()).toMatchObject({ level: 'warning', message: expect.stringMatching(CAUSE) });
    await call('config.set', { profile: 'ada', values: { 'terminal.sandbox': true } });
    expect(await found()).toMatchObject({ level: 'problem' });
  });

  test('marks the chat and the run', async () => {
    breakSandbox();
    const { cli, chat, create, until } = await startTeam((request) =>
      request.tools.includes('kanban_complete') ? asTold(request) : 'Hello.',
    );
    const { session } = await chat('Hello.');
    const { task } = await until(await create(told('true')), 'done');
    expect(await cli.text(['-p', session.profile, 'sessions', 'show', session.id])).toContain(
      'Ran without the sandbox',
    );
    expect(await cli.text(['kanban', 'show', task.id])).toContain('Ran without the sandbox');
  });

  test('keeps an MCP program with the box ticked from starting', async () => {
    breakSandbox();
    const { cli } = await startPuppets();
    const folder = temporaryFolder();
    const added = await cli.run([
      '-p',
      'ada',
      'mcp',
      'add',
      'all',
      '--sandbox',
      '--',
      'touch',
      join(folder, 'ran'),
    ]);
    expect(added).toMatchObject({ status: 1, stderr: expect.stringMatching(CAUSE) });
    expect(readdirSync(folder)).toEqual([]);
  });
});
