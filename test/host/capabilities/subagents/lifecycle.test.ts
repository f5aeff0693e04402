import { expect, onTestFinished, test } from 'vitest';
import { features } from '#host/app/features.ts';
import { ask } from '#host/runs/ask.ts';
import type { ToolGate } from '#host/runs/context.ts';
import type { Subagent } from '#shared/subagents.ts';
import { countHere, sleeper } from '#test/backends/support/remote-side.ts';
import { calls, done, inTurn, lastText, makeHome, shell, startTeam } from '#test/support/team.ts';
import { delegate, family, goalOf, HANG, isChild, parentThat, subagentsOf, untilStates } from './scripts.ts';

test('a child is PENDING, STARTING and RUNNING, then SUCCEEDED, FAILED or by way of CANCEL_REQUESTED, CANCELLED', async () => {
  const tasks = [{ goal: 'stop' }, { goal: 'good' }, { goal: 'bad' }, { goal: 'late', timeout: 0.2 }];
  const team = await startTeam(
    family(
      parentThat(calls('delegate_task', { tasks })),
      (request) => ({ good: 'Fine.', bad: { status: 400 } })[goalOf(request)] ?? HANG,
    ),
    { config: { ada: 'delegation: { max_concurrent_children: 1 }' } },
  );
  const turn = team.chat('Go');
  const [first] = await untilStates(team, 'RUNNING', 'PENDING', 'PENDING', 'PENDING');
  const address = { profile: 'ada', id: first!.id };
  const [stopped, stopping] = await Promise.all([
    team.call('subagent.stop', address),
    team.call('subagent.show', address),
  ]);
  expect([stopping.state, stopped.state]).toEqual(['CANCEL_REQUESTED', 'CANCELLED']);

  const { reply } = await turn;
  expect(team.requests.map(lastText).join()).toMatch(/"STARTING".*\n.*"PENDING"/);
  expect(reply.match(/(?<=^## Subagent \w+: )\w+/gm)).toEqual(['CANCELLED', 'SUCCEEDED', 'FAILED', 'FAILED']);
  expect(reply).toContain('It passed its time limit');
  expect(await team.cli.json(['-p', 'ada', 'subagents', 'show', 's_0'])).toEqual({
    id: 's_0',
    state: 'UNKNOWN',
  });
});

test('after kill -9 a result that was not yet delivered comes exactly once, and a running child is INTERRUPTED', async () => {
  let alive = true;
  const parentIsBusy = Promise.withResolvers<void>();
  const both = { calls: [...delegate('quick').calls, ...delegate('slow').calls] };
  const home = await makeHome(
    family(
      inTurn(both, () => {
        parentIsBusy.resolve();
        return alive ? HANG : 'Fine.';
      }),
      (request) => (goalOf(request) === 'slow' ? HANG : parentIsBusy.promise.then(() => 'Quick result.')),
    ),
  );
  const { child, ended } = home.cli.start(['-p', 'ada', 'chat', '-q', 'Go']);
  await expect.poll(() => home.requests).toHaveLength(4);
  const list = () => home.cli.json<Subagent[]>(['-p', 'ada', 'subagents', 'list']);
  await expect.poll(async () => (await list()).map(({ state }) => state)).toEqual(['SUCCEEDED', 'RUNNING']);
  child.kill('SIGKILL');
  await ended;
  alive = false;
  expect(home.requests.filter(({ raw }) => raw.includes('Quick result.'))).toEqual([]);

  const team = await home.attach();
  const [quick] = await untilStates(team, 'SUCCEEDED', 'INTERRUPTED');
  await team.call('chat.wait', { profile: 'ada', session: quick!.parent });
  await team.close();
  await (await home.attach()).chat('And now?', { session: quick!.parent });

  expect(home.requests.at(-1)!.raw.match(/Quick result|: INTERRUPTED/g)).toEqual([
    'Quick result',
    ': INTERRUPTED',
  ]);
  expect(home.requests.filter(isChild)).toHaveLength(2);
});

test.for(['chat', 'task'])('stopping a %s stops its children and their commands', async (kind) => {
  const command = sleeper();
  const team = await startTeam(
    family(parentThat(delegate('a', 'b')), () => shell(`${command} & wait`)),
    {
      config: { ada: 'delegation: { max_concurrent_children: 1 }\nterminal: { cwd: . }' },
    },
  );
  const id =
    kind === 'task' ? await team.create() : (await team.call('chat.send', { profile: 'ada', text: 'Go' })).id;
  await expect.poll(() => countHere(command)).toBe(1);
  await (kind === 'task'
    ? team.call('task.stop', { id })
    : team.call('chat.stop', { profile: 'ada', session: id }));
  await untilStates(team, 'CANCELLED', 'CANCELLED');
  await expect.poll(() => countHere(command)).toBe(0);
  expect(team.requests.filter(isChild)).toHaveLength(1);
});

test.for(['chat', 'task'])(
  'what children ask reaches the person through their %s, one item at a time',
  async (kind) => {
    const askFirst: ToolGate = (context, { name }) => {
      const asked = name === 'terminal' && ask(context, { kind: 'question', message: 'May I?', detail: {} });
      return asked === 'awaiting' ? asked : undefined;
    };
    features.toolGates.push(askFirst);
    onTestFinished(() => void features.toolGates.pop());
    const team = await startTeam(
      family(inTurn(delegate('a', 'b', 'free'), kind === 'task' ? done() : 'Fine.'), (request) =>
        goalOf(request) === 'free' ? 'Done.' : inTurn(shell('echo allowed'), lastText)(request),
      ),
    );
    const id = kind === 'task' ? await team.create() : (await team.chat('Go')).session.id;
    const parked = () =>
      kind === 'task' ? team.until(id, 'blocked') : team.call('chat.wait', { profile: 'ada', session: id });

    for (const paused of [2, 1]) {
      await parked();
      expect((await subagentsOf(team)).filter((one) => one.paused)).toHaveLength(paused);
      const items = await team.call('inbox.list', {});
      expect(items).toMatchObject([kind === 'task' ? { task: id } : { session: id }]);
      await team.call('inbox.answer', { id: items[0]!.id, text: 'Yes' });
    }
    const ended = await untilStates(team, 'SUCCEEDED', 'SUCCEEDED', 'SUCCEEDED');
    expect(ended.filter(({ result }) => result!.summary.includes('allowed'))).toHaveLength(2);
    expect(team.requests.filter(isChild)).toHaveLength(5);
  },
);

test.for(['chat', 'task'])(
  'stopping a child that waits for approval lets the next one ask, and then its %s go on',
  async (kind) => {
    const team = await startTeam(
      family(inTurn(delegate('a', 'b', 'free'), kind === 'task' ? done() : 'Fine.'), (request) =>
        goalOf(request) === 'free' ? 'Free result.' : shell(`git push --force origin ${goalOf(request)}`),
      ),
    );
    const id = kind === 'task' ? await team.create() : (await team.chat('Go')).session.id;
    const state = async () =>
      kind === 'task'
        ? (await team.show(id)).task.status
        : (await team.call('session.show', { profile: 'ada', session: id })).session.state;

    for (let left = 2; left > 0; left -= 1) {
      await expect.poll(state).toBe(kind === 'task' ? 'blocked' : 'waiting');
      const [item] = await team.call('inbox.list', {});
      const asker = (await subagentsOf(team)).find(({ request }) => item!.message.endsWith(request.goal));
      await team.call('subagent.stop', { profile: 'ada', id: asker!.id });
    }

    await expect.poll(state).toBe(kind === 'task' ? 'done' : 'idle');
    expect(team.requests.at(-1)!.raw).toContain('Free result.');
  },
);

test('a child pauses while its parent asks the person, and goes on after the answer', async () => {
  let answered = false;
  const childHasBegun = Promise.withResolvers<void>();
  const team = await startTeam(
    family(
      inTurn(
        delegate('a'),
        () => childHasBegun.promise.then(() => calls('clarify', { question: 'Which?' })),
        done(),
      ),
      () => {
        childHasBegun.resolve();
        return answered ? 'Done.' : HANG;
      },
    ),
  );
  const id = await team.create();
  await team.until(id, 'blocked');
  expect(await subagentsOf(team)).toMatchObject([{ state: 'RUNNING', paused: true }]);
  answered = true;
  await team.call('inbox.answer', { id: (await team.call('inbox.list', {}))[0]!.id, text: 'That' });
  await team.until(id, 'done');
  await untilStates(team, 'SUCCEEDED');
});

test('a child spends its task’s budget, and pauses with the task until that is topped up', async () => {
  const team = await startTeam(
    family(
      inTurn(delegate('a'), done()),
      inTurn({ ...shell('true'), usage: { inputTokens: 500_000 } }, 'Done.'),
    ),
    { config: { ada: 'budget: { task_tokens: 400000 }' } },
  );
  const id = await team.create();
  await team.until(id, 'blocked');
  const [item] = await team.call('inbox.list', {});
  expect(item).toMatchObject({ kind: 'budget', task: id });
  expect(await subagentsOf(team)).toMatchObject([
    { paused: true, usage: { calls: 1, inputTokens: 500_000 } },
  ]);

  await team.cli.text(['inbox', 'topup', item!.id, '2000k']);
  await team.until(id, 'done');
  await untilStates(team, 'SUCCEEDED');
});
