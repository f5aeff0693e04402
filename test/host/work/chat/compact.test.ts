import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { Message } from '#shared/session.ts';
import { commandLine, temporaryFolder } from '#test/support/cli.ts';
import { startTeam } from '#test/support/team.ts';
import { refusal, serve } from '#test/worker/models/bench.ts';

/** Every command is a new host and a new worker, so each step here is also a resume. */
async function chatWith(script: Script) {
  const { url, requests } = await serve((request) =>
    request.tools.length > 0 ? script(request) : 'The gist.',
  );
  const home = temporaryFolder();
  writeFileSync(
    join(home, 'config.yaml'),
    `model: { provider: custom, default: gpt-4o, base_url: "${url}" }`,
  );
  const cli = commandLine(home);
  const { session } = await cli.json<{ session: string }>(['chat', '-q', 'First']);
  return {
    cli,
    session,
    say: (text: string) => cli.json(['chat', '-q', text, '--resume', session]),
    history: async () => (await cli.json<{ messages: Message[] }>(['sessions', 'show', session])).messages,
    lastSent: () =>
      requests
        .at(-1)!
        .messages.flatMap(({ text }) => text.split('\n\n---\n\n'))
        .map((text) => text.split('\n').at(-1)),
  };
}

test('compacting a chat adds a priced summary, answers nothing and deletes nothing', async () => {
  const { cli, session, say, history, lastSent } = await chatWith(
    ({ messages }) => `Re: ${messages.at(-1)!.text}`,
  );
  expect(await cli.refusal(['sessions', 'compact', session])).toContain('nothing to compact');
  await say('Second');
  await cli.text(['sessions', 'compact', session]);
  await say('Third');

  expect(lastSent()).toEqual(['First', 'The gist.', 'Re: Second', 'Third']);
  const usage = { cost: expect.any(Number), contextWindow: 128_000 };
  expect(await history()).toMatchObject([
    { text: 'First' },
    { text: 'Re: First', usage },
    { text: 'Second' },
    { text: 'Re: Second' },
    { text: 'The gist.', compaction: { keepsBrief: true, usage } },
    { text: 'Third' },
    { text: 'Re: Third' },
  ]);
});

test('a turn that overflows is compacted and goes on', async () => {
  const { say, lastSent } = await chatWith(({ step }) =>
    step === 0 ? 'word '.repeat(2000) : refusal('Too long.', 400, { code: 'context_length_exceeded' }),
  );
  await say('Second');
  expect(lastSent()).toEqual(['First', 'The gist.', 'Second']);
});

test('a summary that the budget has no room for is not asked for', async () => {
  const team = await startTeam(({ step, tools }) => {
    if (tools.length === 0) return 'The gist.';
    const reply = { text: 'word '.repeat(4000), usage: { inputTokens: 100, outputTokens: 100 } };
    return step < 2 ? reply : refusal('Too long.', 400, { code: 'context_length_exceeded' });
  });
  const session = (await team.chat('First')).session.id;
  await team.chat('Second', { session });
  const cap = (tokens: number) =>
    team.call('config.set', { profile: 'ada', values: { 'budget.daily_tokens': tokens } });

  await cap(1000);
  await expect(team.call('chat.compact', { profile: 'ada', session })).rejects.toThrow(
    /budget of ada has no room.*Raise it/,
  );
  expect(await team.call('inbox.list', {})).toEqual([]);

  // Room for the turn's own call, by the provider's count, but not for the summary that its overflow needs.
  await cap(6500);
  expect((await team.chat('Third', { session })).waitingOn?.kind).toBe('budget');
  expect(team.requests.map(({ tools }) => tools.length > 0)).toEqual([true, true, true]);
});
