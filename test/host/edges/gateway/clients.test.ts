// The HTTP API as other people's clients use it, with their own defaults.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createOpenAI } from '@ai-sdk/openai';
import { HumanMessage } from '@langchain/core/messages';
import { ChatOpenAI } from '@langchain/openai';
import { generateText, type LanguageModel, type ModelMessage, Output, streamText } from 'ai';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { z } from 'zod';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { serve } from '#test/host/edges/gateway/support/api.ts';
import { calls, inTurn, lastText, shell } from '#test/support/team.ts';

const BROKEN = { status: 400, body: { error: { message: 'No such model' } } };
const COUNT = shell('echo ran >> count.txt');

async function withClients(script: Script) {
  const team = await serve(script);
  const [baseURL, apiKey] = [team.base('ada'), team.keys.ada];
  return {
    ...team,
    vercel: createOpenAI({ baseURL, apiKey }),
    openai: new OpenAI({ baseURL, apiKey }),
    langchain: (useResponsesApi: boolean) =>
      new ChatOpenAI({ model: 'ada', apiKey, configuration: { baseURL }, useResponsesApi }),
    sessions: () => team.call('session.list', { profile: 'ada' }),
    timesRun: () =>
      readFileSync(join(team.folderOf('ada'), 'workspace', 'count.txt'), 'utf8').split('\n').length - 1,
  };
}

async function streamed(model: LanguageModel, messages: ModelMessage[]) {
  const errors: unknown[] = [];
  const result = streamText({ model, messages, onError: ({ error }) => void errors.push(error) });
  await result.consumeStream();
  if (errors.length > 0) throw errors[0];
  return result;
}

const user = (content: string) => ({ role: 'user', content }) as const;

test('no client sends a turn again that failed after its command had run', async () => {
  const { vercel, langchain, openai, timesRun } = await withClients(({ step }) =>
    step === 0 ? COUNT : BROKEN,
  );
  const ways = [
    ...[vercel('ada'), vercel.chat('ada')].flatMap((model) => [
      () => generateText({ model, prompt: 'Pay' }),
      () => streamed(model, [user('Pay')]),
    ]),
    ...[langchain(true), langchain(false)].flatMap((model) => [
      () => model.invoke('Pay'),
      async () => Array.fromAsync(await model.stream('Pay')),
    ]),
    () => openai.responses.stream({ model: 'ada', input: 'Pay' }).finalResponse(),
  ];
  for (const [index, ask] of ways.entries()) {
    await expect(ask()).rejects.toMatchObject({
      message: expect.stringMatching(/had used a tool.*No such model/),
    });
    expect(timesRun()).toBe(index + 1);
  }
  await expect(openai.responses.create({ input: 'Pay' })).rejects.toMatchObject({
    status: 400,
    code: 'failed_after_tool_use',
  });
});

test('a request that is sent again after a lost connection goes on where it was', async () => {
  const { openai, requests, timesRun, sessions } = await withClients((request) => {
    if (request.step === 0) return COUNT;
    return requests.length === 2 ? { fault: 'hang' } : 'Paid.';
  });
  const lost = new AbortController();
  const first = openai.responses.create({ input: 'Pay' }, { signal: lost.signal }).catch(() => {});
  await expect.poll(() => requests).toHaveLength(2);
  lost.abort();
  await Promise.all([first, requests[1]!.closed]);

  expect((await openai.responses.create({ input: 'Pay' })).output_text).toBe('Paid.');
  expect([timesRun(), (await sessions()).length]).toEqual([1, 1]);
  await openai.responses.create({ input: 'Pay' });
  expect(timesRun()).toBe(2);
});

test('`ai` holds a conversation in one chat, though it only names the earlier answers', async () => {
  const { vercel, requests, sessions } = await withClients(
    inTurn(calls('clarify', { question: 'Which?' }), (it) => `Took ${lastText(it)}`, 'Bye.'),
  );
  const model = vercel('ada');
  const messages: ModelMessage[] = [user('Choose')];
  const first = await generateText({ model, messages });
  expect(first).toMatchObject({ text: 'Which?', finishReason: 'stop' });
  expect(first.usage.totalTokens).toBeGreaterThan(0);

  messages.push(...first.responseMessages, user('Blue'));
  const second = await streamed(model, messages);
  expect([await second.text, await second.finishReason]).toEqual(['Took Blue', 'stop']);
  const pixels = { type: 'file', data: btoa('pixels'), mediaType: 'image/png' } as const;
  messages.push(...(await second.responseMessages), { role: 'user', content: [pixels] });
  expect((await generateText({ model, messages })).text).toBe('Bye.');
  expect(requests.at(-1)!.raw).toContain(`data:image/png;base64,${btoa('pixels')}`);
  expect(await sessions()).toHaveLength(1);
});

test('LangChain and OpenAI’s own client go on from a response, and branch from an earlier one', async () => {
  const { langchain, openai, sessions, call, send } = await withClients(({ messages }) =>
    messages.flatMap(({ role, text }) => (role === 'user' && text.match(/\b[A-Z]\b/g)) || []).join(''),
  );
  const opening = new HumanMessage('A');
  const answer = await langchain(true).invoke([opening]);
  const chunks = await Array.fromAsync(
    await langchain(true).stream([opening, answer, new HumanMessage('B')]),
  );
  expect(chunks.map(({ text }) => text).join('')).toBe('AB');
  expect(await sessions()).toHaveLength(1);

  const after = (previous_response_id: string | null, input: string) =>
    openai.responses.stream({ model: 'ada', instructions: 'S', previous_response_id, input }).finalResponse();
  const { id } = await after(null, 'X');
  expect((await after(id, 'Y')).output_text).toBe('SXY');
  expect(await sessions()).toHaveLength(2);
  expect((await after(id, 'Z')).output_text).toBe('SXZ');

  for (const { id: session } of await sessions()) await call('session.delete', { profile: 'ada', session });
  await expect(after(id, 'Y')).rejects.toMatchObject({ status: 404 });
  const file = [{ role: 'user', content: [{ type: 'input_file', file_id: 'f' }] }];
  for (const body of [{}, { input: '' }, { input: file }, { input: 'A', background: true }])
    expect((await send('ada', '/responses', body)).status).toBe(400);
});

test('a client that asks for JSON gets only that, in its schema, or an error', async () => {
  const { vercel, langchain, openai, requests } = await withClients((request) => {
    if (request.raw.includes('Refuse')) return 'No.';
    return lastText(request).includes('cannot be used')
      ? 'Here:\n```json\n{"total": 3}\n```'
      : '{"total": "three"}';
  });
  const schema = z.object({ total: z.number() });
  const asked = { prompt: 'Add up', output: Output.object({ schema }) };
  expect([
    (await generateText({ model: vercel('ada'), ...asked })).output,
    await streamText({ model: vercel.chat('ada'), ...asked }).output,
    await langchain(true).withStructuredOutput(schema).invoke('Add up'),
  ]).toEqual([{ total: 3 }, { total: 3 }, { total: 3 }]);
  expect(lastText(requests[0]!)).toContain('"total":{"type":"number"}');
  const refused = openai.responses.create(
    { input: 'Refuse', text: { format: { type: 'json_object' } } },
    { maxRetries: 0 },
  );
  await expect(refused).rejects.toThrow('not in the format asked for. It is not JSON.');
});

test('a request for a title gets no tools, and leaves no chat', async () => {
  const { openai, requests, sessions, set } = await withClients((request) =>
    request.step === 0 ? COUNT : lastText(request),
  );
  const ask = async (model: string, text: string) =>
    (await openai.chat.completions.create({ model, messages: [user(text)] })).choices[0]!.message.content;
  const chore =
    '### Task:\nName this chat.\n### Chat History:\n<chat_history>\nUSER: Pay the bill\n</chat_history>';
  expect(await ask('ada:no-tools', 'Name it')).toContain('There is no tool "terminal"');
  expect(await ask('ada', chore)).toContain('There is no tool "terminal"');
  expect(requests.flatMap(({ tools }) => tools)).toEqual([]);
  expect(await sessions()).toEqual([]);

  await set({ 'runtime.name': 'custom', 'runtime.command': 'true' }, 'ada');
  expect((await openai.models.list()).data).toMatchObject([{ id: 'ada' }]);
  await expect(ask('ada', chore)).rejects.toThrow('cannot answer without its tools');
});
