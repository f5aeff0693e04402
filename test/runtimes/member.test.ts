// Another vendor's agent does what any agent does, played by the tests' own.
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { calls, done, inTurn, lastText, shell } from '#test/support/team.ts';
import { startAcpTeam } from './acp-team.ts';

test('its plan and its words are kept and found, and a turn that only ends is not done', async () => {
  const team = await startAcpTeam(
    inTurn(calls('todo', { content: 'Count the herons' }), 'Eleven egrets.', done()),
    ['plain'],
  );
  const { runs } = await team.until(await team.create(), 'done');
  const { session } = runs[0]!;
  expect(team.requests[0]!.messages[0]!.text).toContain('I am ada.');
  expect(lastText(team.requests[2]!)).toContain('kanban_complete');
  expect(await team.call('session.todos', { profile: 'ada', session })).toMatchObject([
    { content: 'Count the herons', status: 'in_progress' },
  ]);
  expect(await team.call('session.search', { profile: 'ada', query: 'egrets' })).toHaveLength(1);
});

test('it runs a schedule, and answers over the gateway', async () => {
  const team = await startAcpTeam((request) =>
    request.tools.includes('kanban_complete') ? done('Rang.') : `Heard: ${lastText(request)}`,
  );
  const { id } = await team.call('schedule.create', { profile: 'ada', schedule: 'every 1d', prompt: 'Ring' });
  const { firings } = await team.call('schedule.run', { id });
  expect((await team.until(firings[0]!.task!, 'done')).task.summary).toBe('Rang.');

  await team.set({ 'gateway.api.enabled': true, 'gateway.api.port': 0 }, 'default');
  const apiKey = await team.call('gateway.newKey', { profile: 'ada' });
  const baseURL = `${(await team.call('gateway.status', {})).api.url}/p/ada/v1`;
  const { choices, usage } = await new OpenAI({ baseURL, apiKey }).chat.completions.create({
    model: 'any',
    messages: [{ role: 'user', content: 'Hello' }],
  });
  expect(choices[0]!.message.content).toBe('Heard: Hello');
  expect(usage!.total_tokens).toBeGreaterThan(0);
});

test.each([
  ['can', ['steers'], false],
  ['cannot', [], true],
] as const)('one that %s be steered hears a comment before it finishes', async (_, traits, isInterrupted) => {
  let id = '';
  const team = await startAcpTeam(
    async (request) => {
      if (request.raw.includes('Use teal.')) return done('Teal.');
      if (request.step > 0) return shell('sleep 0.2');
      await team.call('task.comment', { id, body: 'Use teal.' });
      return shell('true');
    },
    [...traits],
  );
  id = await team.create();
  expect((await team.until(id, 'done')).runs).toHaveLength(1);
  expect(team.requests.at(-1)!.raw.includes('ended your last turn early')).toBe(isInterrupted);
});

test('its question waits in the Inbox, and it goes on with the answer', async () => {
  const team = await startAcpTeam((request) =>
    request.step === 0 ? calls('clarify', { question: 'Which colour?' }) : done(lastText(request)),
  );
  const id = await team.create();
  await team.until(id, 'blocked');
  await team.call('inbox.answer', { id: (await team.item()).id, text: 'Teal' });
  expect((await team.until(id, 'done')).task.summary).toContain('Teal');
});

test.each(['terminal', 'client_terminal'])(
  'a command that it runs by %s shows its output as it goes',
  async (tool) => {
    const team = await startAcpTeam(() => calls(tool, { command: 'echo begun; sleep 600' }));
    await team.create();
    await expect
      .poll(() => team.events.findLast(({ type }) => type === 'call.output'))
      .toMatchObject({ output: 'begun' });
  },
);
