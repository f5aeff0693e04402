import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { HostClient } from '#shared/api/index.ts';
import type { GoalDetail, GoalPhase } from '#shared/goals.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { agentOf, calls, done, inTurn, lastText, makeHome, startTeam } from '#test/support/team.ts';
import { madeIn, make, titleOf, waitForAll } from './scripts.ts';

const agents = ['lead', 'bob'];
const led =
  (lead: Script, bob: Script = (request) => done(`${titleOf(request)} is through.`)): Script =>
  (request) =>
    (agentOf(request) === 'lead' ? lead : bob)(request);

const after =
  (title: string): Script =>
  (request) =>
    make(title, { parents: madeIn(request).slice(-1) });
const handoffs: Script = (request) => done(request.raw.match(/[A-Z]\w+ is through/g)!.join(', '));

async function until({ call }: Pick<HostClient, 'call'>, id: string, phase: GoalPhase) {
  await expect.poll(async () => (await call('goal.show', { id })).phase).toBe(phase);
  return call('goal.show', { id });
}

test('a plan waits for the person, runs in the goal’s folder as they edited it, and ends in one result', async () => {
  const team = await startTeam(
    led(inTurn(make('First', { checks: ['true'] }), after('Second'), after('Third'), waitForAll, handoffs)),
    { agents, config: { lead: 'toolsets: [kanban]' } },
  );
  const folder = temporaryFolder();
  const { id } = await team.call('goal.create', { text: 'Ship it', folder });
  const { tasks } = await until(team, id, 'drafted');
  expect(tasks.map(({ status }) => status)).toEqual(['triage', 'triage', 'triage']);

  await team.call('goal.drop', { id, task: tasks[1]!.id });
  await team.call('task.edit', { id: tasks[2]!.id, title: 'Last' });
  const edited = await team.call('goal.add', { id, title: 'Extra', assignee: 'bob' });
  expect(edited.tasks[1]).toMatchObject({ title: 'Last', parents: [tasks[0]!.id] });
  expect(team.requests.filter((request) => agentOf(request) === 'bob')).toEqual([]);

  await team.call('inbox.approve', { id: (await team.call('inbox.list', {}))[0]!.id });
  const goal = await until(team, id, 'done');
  expect(goal.task.summary).toBe('First is through, Last is through, Extra is through');
  expect(goal.progress).toEqual({ done: 3, total: 3 });
  expect(goal.tasks.map(({ workspace }) => workspace)).toEqual([folder, folder, folder]);
  expect(goal.tasks[0]!.verdict).toBe('passed');
});

test('a goal’s cost and its budget cover its lead, its tasks and their subagents', async () => {
  const script = led(inTurn(make('Job'), waitForAll, done()), (request) =>
    request.tools.includes('delegate_task')
      ? inTurn(calls('delegate_task', { goal: 'Help' }), done())(request)
      : { text: 'Helped.' },
  );
  const team = await startTeam(
    async (request) => ({ ...((await script(request)) as object), usage: { cost: 0.25 } }),
    { agents },
  );
  const given = await team.cli.run(['goal', 'Ship it', '--start', '--max-cost', '0.75', '--json']);
  const { id } = JSON.parse(given.stdout) as { id: string };
  expect(given.stderr).toContain('No price is known');
  const asked = async () => (await team.call('inbox.list', {}))[0];
  await expect.poll(asked).toMatchObject({ kind: 'budget', detail: { cap: { of: id, limit: 0.75 } } });
  await team.call('inbox.topUp', { id: (await asked())!.id, amount: 100 });
  const { usage } = await until(team, id, 'done');
  expect(team.requests.map(lastText)).toContain('Help');
  expect(usage.cost).toBe(team.requests.length * 0.25);
  const { finished } = await team.call('inbox.digest', {});
  const { tasks } = await team.call('task.history', { since: '1d' });
  expect(finished.find(({ task }) => task === id)?.cost).toBe(usage.cost);
  expect(tasks.find((task) => task.id === id)?.spending.cost).toBe(usage.cost);
  expect((await team.call('task.receipt', { id })).cost).toBe(usage.cost);
});

test('a lead that always wants more is stopped after its rounds, and cannot close the goal early', async () => {
  const team = await startTeam(
    led((request) =>
      lastText(request).includes('"id"') || lastText(request).includes('rounds')
        ? done(lastText(request))
        : make('More'),
    ),
    { agents, config: { default: 'kanban: { max_rounds: 2 }' } },
  );
  const { id } = await team.call('goal.create', { text: 'Never enough', start: true });
  const goal = await until(team, id, 'done');
  expect(goal).toMatchObject({ progress: { done: 2, total: 2 }, rounds: { used: 2, limit: 2 } });
  expect(goal.task.summary).toContain('has had its 2 rounds');
});

test('the person can ask for another plan, and cancelling stops its tasks without waking the lead', async () => {
  const team = await startTeam(
    led(
      inTurn(make('Old'), waitForAll, (request) => make(lastText(request).split('\n').at(-1)!), waitForAll),
      () => ({ text: 'Working', fault: 'hang' }),
    ),
    { agents },
  );
  const { id } = await team.call('goal.create', { text: 'Ship it' });
  await until(team, id, 'drafted');
  await team.call('goal.revise', { id, note: 'Smaller' });
  const { tasks } = await until(team, id, 'drafted');
  expect(tasks.map(({ title }) => title)).toEqual(['Smaller']);

  await team.call('goal.start', { id });
  await expect(team.call('goal.start', { id })).rejects.toThrow('has no plan waiting');
  await team.until(tasks[0]!.id, 'running');
  expect((await team.call('goal.cancel', { id })).phase).toBe('cancelled');
  await team.until(tasks[0]!.id, 'archived');
  expect(team.requests.filter((request) => agentOf(request) === 'lead')).toHaveLength(4);
});

test('on the command line a goal goes from one sentence to its result', async () => {
  const { cli } = await makeHome(led(inTurn(make('Job', { reviewer: 'default' }), waitForAll, handoffs)), {
    agents,
    config: { bob: 'toolsets: [file]' },
  });
  expect(await cli.refusal(['goal', 'Ship it', '-p', 'bob'])).toContain('bob cannot hand out tasks');
  const { id } = await cli.json<GoalDetail>(['goal', 'Ship it', '--start']);
  expect((await cli.run(['kanban', 'run'])).status).toBe(0);
  expect(await cli.text(['goals', 'show', id])).toMatch(
    /done, led by lead; 1 of 1 tasks done.*Result:\n +Job is through.*default approved “Job”: Job is through/s,
  );
});

/** A plan of three tasks in a chain, whose agent never finishes one. */
async function drafted() {
  const lead = inTurn(make('First'), after('Second'), after('Third'), waitForAll, done('I gave up.'));
  const team = await startTeam(
    led(lead, () => ({ text: 'Working', fault: 'hang' })),
    { agents },
  );
  const { id } = await team.call('goal.create', { text: 'Ship it' });
  const { tasks } = await until(team, id, 'drafted');
  return { team, id, tasks: tasks.map((task) => task.id) as [string, string, string] };
}

test('the Inbox shows the plan as it has been edited', async () => {
  const { team, id, tasks } = await drafted();
  await team.call('goal.drop', { id, task: tasks[0] });
  await team.call('task.edit', { id: tasks[1], title: 'Other' });
  await team.call('task.assign', { id: tasks[2], assignee: 'lead' });
  await expect
    .poll(() => team.call('inbox.list', {}))
    .toMatchObject([{ message: '1. Other (bob)\n2. Third (lead)' }]);
});

test('a draft that is archived leaves the plan, and holds up none of the rest', async () => {
  const { team, id, tasks } = await drafted();
  await team.call('task.archive', { id: tasks[0] });
  await team.call('goal.start', { id });
  expect((await team.until(tasks[1], 'running')).parents).toEqual([]);
});

test('a goal whose tasks run cannot be marked done, and archiving its card stops them', async () => {
  const { team, id, tasks } = await drafted();
  await team.call('goal.start', { id });
  await team.until(tasks[0], 'running');
  await expect(team.call('task.complete', { id })).rejects.toThrow('“Ship it” still has 3 open tasks');
  await team.call('task.archive', { id });
  for (const task of tasks) await team.until(task, 'archived');
  expect(await team.call('inbox.list', {})).toEqual([]);
});

test('a goal that its lead closes with tasks undone says so', async () => {
  const { team, id, tasks } = await drafted();
  await team.call('goal.start', { id });
  await team.call('task.block', { id: tasks[0] });
  await until(team, id, 'done');
  expect(await team.cli.text(['goals', 'show', id])).toMatch(/ended with tasks undone.*0 of 3/);
});
