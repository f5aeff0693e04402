// What agents are told of each other's work, and of where and when they run.
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import type { ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import { starters } from '#resources/team/starters.ts';
import { NO_SANDBOX } from '#test/backends/support/engines.ts';
import { fakeClock } from '#test/support/clock.ts';
import { repositoryWith } from '#test/support/folders.ts';
import { agentOf, calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

const CAVEAT = 'Good, but the chart is NOT inside the docx.';
const agents = ['ada', 'rex', 'lee'];

const situationsIn = ({ raw }: ScriptedRequest) => raw.match(/(?<=<now>).*?(?=<\/now>)/g) ?? [];

async function reviewedChange(command: string) {
  const team = await startTeam(
    (request) =>
      agentOf(request) === 'ada' ? inTurn(shell(command), done('Made it.'))(request) : done(CAVEAT),
    { agents },
  );
  const repository = repositoryWith({ 'a.txt': 'one\n' });
  const base = repository.git('rev-parse', 'HEAD').trim();
  const checks = ['echo 7 tests | tr 7 8'];
  const id = await team.create({ reviewer: 'rex', workspace: `worktree:${repository.path}`, checks });
  await team.until(await team.create({ assignee: 'lee', parents: [id] }), 'done');
  const briefOf = (agent: string) => lastText(team.requests.find((it) => agentOf(it) === agent)!);
  return { team, id, base, briefOf };
}

test('a reviewer has the diff, its base and the checks’ output, and the next agent the verdict', async () => {
  const { team, id, base, briefOf } = await reviewedChange('echo two >> a.txt');
  for (const fact of ['\n+two\n', base, '8 tests']) expect(briefOf('rex')).toContain(fact);
  for (const fact of [
    `Approved by rex, who says: ${CAVEAT}`,
    'they passed:\n- echo 7',
    `troupe/${id}`,
    '/a.txt',
  ])
    expect(briefOf('lee')).toContain(fact);
  expect(await team.call('task.approvals', { id })).toMatchObject([{ by: 'rex', note: CAVEAT }]);
});

test('a long diff is summarised, and kept whole', async () => {
  const brief = (await reviewedChange('seq 2000 > a.txt')).briefOf('rex');
  expect(brief).toContain('- a.txt +2000 -1');
  expect(readFileSync(/All of it is in (.+)/.exec(brief)![1]!, 'utf8')).toContain('\n+2000\n');
});

test('a summary that was written before a call failed does not finish the task', async () => {
  const write = calls('write_file', { path: 'a.docx', content: '![Chart](gone.png)' });
  const team = await startTeam(
    inTurn({ calls: [...write.calls!, ...done('The chart is in.').calls!] }, done('There is no chart.')),
  );
  const id = await team.create();
  await team.until(id, 'done');
  expect(lastText(team.requests[1]!)).toContain('write_file failed after you wrote this summary');
  expect((await team.call('task.show', { id })).task.summary).toBe('There is no chart.');
});

test('an approval does not outlive the work that it was for', async () => {
  const team = await startTeam(() => done());
  const id = await team.create({ reviewer: 'me' });
  await team.until(id, 'review');
  await team.call('task.approve', { id, note: 'Fine for now.' });
  await team.call('task.comment', { id, body: 'A later thought.' });
  expect(await team.call('task.approvals', { id })).toMatchObject([{ by: 'me', note: 'Fine for now.' }]);
  await team.call('task.edit', { id, reviewer: null });
  await team.call('task.reopen', { id });
  await team.until(id, 'done');
  expect(await team.call('task.approvals', { id })).toEqual([]);
});

test('a chat that began last week knows today’s date, and its earlier requests stay as they were', async () => {
  const team = await startTeam(() => 'Hello.');
  fakeClock({ toFake: ['Date'], now: new Date(2030, 2, 1, 9), shouldAdvanceTime: true });
  const { id: session } = await team.call('chat.send', { profile: 'ada', text: 'Hi' });
  await team.call('chat.wait', { profile: 'ada', session });
  vi.setSystemTime(new Date(2030, 2, 8, 17));
  await team.chat('What day is it?', { session });
  const [first, second] = team.requests as [ScriptedRequest, ScriptedRequest];
  expect(second.system).toBe(first.system);
  expect(first.system).not.toContain('2030');
  expect(situationsIn(second)).toEqual([
    situationsIn(first)[0],
    expect.stringMatching(/^It is Fri Mar 08 2030 17:00:\d\d GMT[+-]\d{4}/),
  ]);
});

test('a task that is allowed to go on a day later is told the time again', async () => {
  const team = await startTeam(inTurn(calls('clarify', { question: 'Which?' }), done()));
  const id = await team.create();
  await team.until(id, 'blocked');
  fakeClock({ toFake: ['Date'], now: Date.now() + 86_400_000, shouldAdvanceTime: true });
  const [item] = await team.call('inbox.list', {});
  await team.call('inbox.answer', { id: item!.id, text: 'That one.' });
  await team.until(id, 'done');
  expect(situationsIn(team.requests.at(-1)!).at(-1)).toContain(new Date().toDateString());
});

test('a task knows its budget, its shell and what its sandbox allows', async () => {
  const team = await startTeam(() => done(), { config: { ada: 'terminal: { network: false }' } });
  await team.until(await team.create({ maxCost: 2, maxTokens: 50_000, maxRuntime: 600 }), 'done');
  const [request] = team.requests as [ScriptedRequest];
  expect(situationsIn(request)[0]).toContain('Budget: $2.00 left, 50,000 tokens left, 10m for each run.');
  expect(request.system).toMatch(/Commands run in .*bash/i);
  expect(request.system.includes('The network is off.')).toBe(!NO_SANDBOX);
});

test('the first request of each starter agent, as worker and as reviewer, stays under 14,000 bytes', async () => {
  const team = await startTeam(
    (request) =>
      request.tools.includes('kanban_request_changes') || !request.tools.includes('terminal')
        ? done()
        : inTurn(shell('seq 300 > a.txt'), done())(request),
    { agents: [] },
  );
  const connection = { provider: 'custom', baseUrl: team.model.url, key: { from: 'none' } } as const;
  const names = starters.map(({ name }) => name);
  await team.call('setup.finish', { connection, model: 'scripted', team: names });
  // With a search service, so that every default tool is counted. No search is made.
  for (const profile of names)
    await team.call('config.set', { profile, values: { 'web.searxng_url': team.model.url } });
  const task = { title: 'Make an Excel file of last quarter’s sales', checks: ['seq 500'] };
  const ids = [await team.create({ ...task, assignee: 'coder', reviewer: 'reviewer' })];
  for (const assignee of ['lead', 'researcher', 'writer']) ids.push(await team.create({ ...task, assignee }));
  const { id: weekly } = await team.call('schedule.create', {
    profile: 'coder',
    schedule: '@weekly',
    prompt: task.title,
  });
  ids.push((await team.call('schedule.run', { id: weekly })).firings[0]!.task!);
  for (const id of ids) await team.until(id, 'done');

  const firsts = team.requests.filter(({ step }) => step === 0);
  expect(firsts).toHaveLength(names.length + 1);
  for (const { raw } of firsts) expect(Buffer.byteLength(raw)).toBeLessThan(14_000);
  expect(firsts[0]!.system).toMatch(/^- default: \w/m);
  expect(firsts.find(({ tools }) => !tools.includes('terminal'))!.system).not.toContain('sandbox');
});
