// The protocol leaves much to each agent, and they fill it in differently.
import { RequestError, type ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import { expect, test } from 'vitest';
import { endOf } from '#worker/acp/failure.ts';
import { withInput } from '#worker/acp/gemini.ts';
import { ownCallsOf, withUpdate } from '#worker/acp/own-tools.ts';
import { openMeter } from '#worker/acp/usage.ts';

function stored(update: ToolCallUpdate) {
  const [call] = ownCallsOf(withUpdate(undefined, update), 'custom', '/work');
  return { name: call!.name, ...JSON.parse(call!.arguments) };
}

test('a call that comes with no input is asked about by its whole title', () => {
  const title = `Deploy ${'the shop and '.repeat(9)}then drop the database`;
  expect(stored({ toolCallId: '1', kind: 'execute', title })).toMatchObject({ title });
});

test.each([
  ['[current working directory /work] (Tidy [in /tmp])', '/work'],
  ['[in /work/a [1]] (Tidy) [background]', '/work/a [1]'],
  ['[in /work/old]', '/work/old'],
])('Gemini’s command with the note %s is judged in %s', (text, workdir) => {
  const content = [{ type: 'content', content: { type: 'text', text } } as const];
  const update = withInput({ toolCallId: '1', status: 'pending', kind: 'execute', title: 'rm *', content });
  expect(stored(update)).toEqual({ name: 'terminal', command: 'rm *', workdir });
});

test.each([
  ['beside', 200],
  ['within', 1000],
])('cached tokens that are reported %s the input count once', (_, inputTokens) => {
  const reported = { inputTokens, cachedReadTokens: 800, outputTokens: 10, totalTokens: 1010 };
  expect(openMeter({ cost: 0, tokens: 0 }).read(reported)).toMatchObject({
    inputTokens: 1000,
    cachedTokens: 800,
    outputTokens: 10,
  });
});

test.each([
  [429, 'rate_limit'],
  [503, 'outage'],
  [400, 'rejected'],
])('an error whose code is the HTTP status %i is %s', (code, kind) => {
  expect(endOf(new RequestError(code, 'Not now.'), 'Gemini')).toMatchObject({ failure: { kind } });
});
