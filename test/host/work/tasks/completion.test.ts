import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { asTold, told } from '#test/support/folders.ts';
import { agentOf, calls, done, inTurn, lastText, mayWrite, shell, startTeam } from '#test/support/team.ts';

test('a failed check goes back to the agent with its output, and the receipt shows the pass that follows', async () => {
  const team = await startTeam(
    inTurn(shell('mkdir sub; cd sub; export READY=1'), done(), shell('echo 42 > ../answer'), done()),
  );
  const check = 'test -z "$READY" && cat answer';
  const id = await team.create({ checks: [check] });
  const { task } = await team.until(id, 'done');

  expect(lastText(team.requests[0]!)).toContain(check);
  expect(lastText(team.requests[2]!)).toMatch(
    /failed with exit code 1[^]*answer: No such file[^]*Tries left: 2/,
  );
  const receipt = await team.call('task.receipt', { id });
  expect(task.verdict).toBe('passed');
  expect(receipt).toMatchObject({
    checks: [{ command: check, author: 'me', result: { exitCode: 0, output: '42' } }],
    files: [{ path: 'answer', kind: 'added' }],
    cost: null,
  });
  const { runs } = await team.show(id);
  const { messages } = await team.call('session.show', { profile: 'ada', session: runs[0]!.session });
  const used = messages.flatMap((it) =>
    it.role === 'assistant' ? [it.usage!.inputTokens, it.usage!.outputTokens] : [],
  );
  expect(receipt.tokens).toBe(used.reduce((sum, count) => sum + count));
  expect(receipt.ms).toBe(runs[0]!.endedAt! - runs[0]!.startedAt);

  await team.call('task.setChecks', { id, checks: [check, 'true'] });
  expect((await team.show(id)).task.verdict).toBe('unchecked');
});

test('an agent that claims a file which does not exist does not get its card done, and its dependants wait', async () => {
  const team = await startTeam(() =>
    calls('kanban_complete', { summary: 'All there.', artifacts: ['report.pdf'] }),
  );
  const id = await team.create();
  const child = await team.create({ parents: [id] });

  const { task } = await team.until(id, 'blocked');
  expect(task.waiting!.message).toContain('The artifact report.pdf does not exist');
  expect(team.requests).toHaveLength(3);
  expect(await team.call('inbox.list', {})).toMatchObject([{ kind: 'failure', task: id }]);
  expect((await team.show(child)).task.status).toBe('todo');

  await team.call('task.unblock', { id });
  await expect.poll(() => team.requests.length).toBe(6);
});

test('a task without checks is unchecked, and one that the person completes over a failed check says so', async () => {
  const config = { default: 'kanban: { check_limit: 1, check_timeout: 0.2 }' };
  const team = await startTeam(asTold, { config });
  const plain = await team.create(told('mkdir out; cd out; touch a', 'a', 'out'));
  const slow = await team.create({ ...told('true'), checks: ['sleep 600'] });

  const { task, runs } = await team.until(plain, 'done');
  expect(task.verdict).toBe('unchecked');
  expect(runs[0]!.artifacts).toEqual([join(task.workspace!, 'out/a'), join(task.workspace!, 'out')]);
  expect((await team.until(slow, 'blocked')).task.waiting!.message).toContain('ran out of time');
  expect((await team.call('task.complete', { id: slow })).verdict).toBe('failed');
});

test('a stop ends the check that is running, and counts as no failure', async () => {
  const team = await startTeam(() => done());
  const id = await team.create({ checks: ['touch started; sleep 600'] });
  await expect.poll(async () => existsSync(`${(await team.show(id)).task.workspace}/started`)).toBe(true);
  await team.call('task.stop', { id });

  const { events } = await team.until(id, 'blocked');
  expect(events.map(({ kind }) => kind)).not.toContain('rejected');
  expect((await team.call('task.receipt', { id })).checks[0]!.result).toBeNull();
});

test('a check carries the name of the agent that wrote it, and is not run when neither that one nor the task’s may run commands', async () => {
  const planning = inTurn(
    calls('kanban_create', { title: 'Job', assignee: 'ada', checks: ['touch ran'] }),
    'Made.',
  );
  const working = inTurn(done(), (request) => calls('kanban_block', { reason: lastText(request) }));
  const team = await startTeam((request) => (agentOf(request) === 'bob' ? planning : working)(request), {
    agents: ['ada', 'bob'],
    config: { ada: 'toolsets: [file]', bob: 'toolsets: [kanban]' },
  });
  await team.chat('Plan it', { profile: 'bob' });
  const { id } = (await team.call('task.list', {}))[0]!;

  const { task } = await team.until(id, 'blocked');
  expect(task.waiting!.message).toContain('written by bob, who may not run commands');
  expect((await team.call('task.receipt', { id })).checks).toEqual([
    { command: 'touch ran', author: 'bob', unsandboxed: false, result: null },
  ]);
  expect(existsSync(join(task.workspace!, 'ran'))).toBe(false);
});

test('a reviewer’s approval runs the checks again only if it has changed the files', async () => {
  const logs = temporaryFolder();
  const meddling = inTurn(shell('rm answer'), done(), shell('echo 43 > answer'), done());
  const scripts = { ada: asTold, bob: meddling, cy: () => done() };
  const team = await startTeam((request) => scripts[agentOf(request) as keyof typeof scripts](request), {
    agents: ['ada', 'bob', 'cy'],
    config: { ada: mayWrite(logs), bob: mayWrite(logs) },
  });
  async function checksRunUnder(reviewer: string) {
    const log = join(logs, reviewer);
    const id = await team.create({
      ...told('echo 42 > answer'),
      reviewer,
      checks: [`cat answer >>${log} || ! echo none >>${log}`],
    });
    expect((await team.until(id, 'done')).task.verdict).toBe('passed');
    return readFileSync(log, 'utf8');
  }
  expect(await Promise.all(['bob', 'cy'].map(checksRunUnder))).toEqual(['42\nnone\n43\n', '42\n']);
});
