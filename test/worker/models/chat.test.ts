// The ways in which "OpenAI-compatible" servers differ. The chunks are modelled on public bug reports.
import { describe, expect, test } from 'vitest';
import type { Turn } from '#host/edges/tour/scripted-model.ts';
import { bench, caller, delta, readCall, refusal, stored, user } from './bench.ts';

const part = (fields: object, name?: string, args?: unknown) =>
  delta({ tool_calls: [{ ...fields, function: { name, arguments: args } }] });

const streamOf = (...chunks: unknown[]): Turn => ({ chunks: [...chunks, delta({}, 'stop')] });

describe('tool calls', () => {
  test.each<[string, object[], string[]]>([
    [
      'a new id at the same index starts a call',
      [part({ index: 0, id: 'a' }, 'read', '{}'), part({ index: 0, id: 'b' }, 'read', '{}')],
      ['read{}', 'read{}'],
    ],
    [
      'with no index, the latest call goes on',
      [part({ id: 'a' }, 'read', '{'), part({}, undefined, '}')],
      ['read{}'],
    ],
    [
      'interleaved calls are told apart by index',
      [
        part({ index: 0, id: 'a' }, 'read', '{"n":'),
        part({ index: 1, id: 'b' }, 'list', '{"n":'),
        part({ index: 0 }, undefined, '1}'),
        part({ index: 1 }, undefined, '2}'),
      ],
      ['read{"n":1}', 'list{"n":2}'],
    ],
    [
      'a repeated name is not appended',
      [part({ index: 0, id: 'a' }, 'read', '{"n":'), part({ index: 0 }, 'read', '1}')],
      ['read{"n":1}'],
    ],
    [
      'a repeated delta does not double the arguments',
      [part({ index: 0, id: 'a' }, 'read', '{"n":1}'), part({ index: 0, id: 'a' }, 'read', '{"n":1}')],
      ['read{"n":1}'],
    ],
    [
      'blank ids are replaced',
      [part({ id: '' }, 'read', '{"n":1}'), part({ id: '' }, 'read', '{"n":2}')],
      ['read{"n":1}', 'read{"n":2}'],
    ],
    [
      'one id at two indexes is two calls',
      [part({ index: 0, id: 'a' }, 'read', '{}'), part({ index: 1, id: 'a' }, 'read', '{}')],
      ['read{}', 'read{}'],
    ],
    ['blank arguments mean none', [part({ id: 'a' }, 'read', '')], ['read{}']],
    ['arguments may come as an object', [part({ id: 'a' }, 'read', { n: 1 })], ['read{"n":1}']],
  ])('%s, even when the turn ends with "stop"', async (_, chunks, expected) => {
    const { calls } = await (await bench([streamOf(...chunks)])).ask();
    expect(calls.map((call) => call.name + call.arguments)).toEqual(expected);
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(expected.length);
  });

  test.each(['{"path":"a', ''])('arguments cut off at %j stay unparseable, so cannot run', async (args) => {
    const { ask } = await bench([{ chunks: [part({ id: 'a' }, 'read', args), delta({}, 'length')] }]);
    const { calls } = await ask();
    expect(() => JSON.parse(calls[0]!.arguments)).toThrow(SyntaxError);
  });
});

test('chunks with no choice or no delta are read for their usage', async () => {
  const { ask } = await bench([
    streamOf(
      { id: '', choices: [{ index: 0, content_filter_results: {} }] },
      delta({ content: 'Hi' }),
      { choices: [], usage: { prompt_tokens: 9, completion_tokens: 2, cost: 0.5 } },
      {},
    ),
  ]);
  expect(await ask()).toMatchObject({ text: 'Hi', usage: { inputTokens: 9, outputTokens: 2, cost: 0.5 } });
});

test('[DONE] ends a stream that gives no finish reason', async () => {
  const { ask } = await bench([{ chunks: [delta({ content: 'Hi' }), 'data: [DONE]\n\n'] }]);
  expect(await ask()).toMatchObject({ text: 'Hi', usage: null });
});

describe('reasoning', () => {
  const history = [
    user('Go'),
    stored({ reasoning: 'Hm.', calls: [readCall()] }),
    stored({ text: 'Yes' }),
    user('On'),
  ];
  const passed = (messages: Record<string, unknown>[]) =>
    messages.filter(({ role }) => role === 'assistant').map((message) => message.reasoning_content);

  test.each([
    ['deepseek', ['Hm.', ' ']],
    ['kimi', ['Hm.', ' ']],
    ['custom', [undefined, undefined]],
  ])('%s is passed %j', async (provider, expected) => {
    const { ask, sent } = await bench(['Fine.'], { provider });
    await ask(history);
    expect(passed(sent().messages)).toEqual(expected);
  });

  test.each([
    ['custom', 'The reasoning_content in the thinking mode must be passed back to the API.', ['Hm.', ' ']],
    [
      'glm',
      "messages.1.reasoning_content: property 'reasoning_content' is unsupported",
      [undefined, undefined],
    ],
  ])('a %s server that says "%s" is obeyed', async (provider, message, expected) => {
    const { ask, sent } = await bench([refusal(message), 'Fine.'], { provider });
    await ask(history);
    expect(passed(sent().messages)).toEqual(expected);
  });

  test("Gemini gets its own signature back, and a stand-in on another model's call", async () => {
    const signed = { google: { thought_signature: 'S' } };
    const turn = streamOf(
      part({ id: 'a' }, 'read', '{}'),
      delta({ tool_calls: [{ extra_content: signed }] }),
    );
    const { ask, sent } = await bench([turn], { provider: 'gemini' });
    const reply = await ask();
    await ask([user('Go'), stored(reply), stored({ ...reply, model: 'another' })]);
    expect(sent().messages.filter(({ role }) => role === 'assistant')).toMatchObject([
      { tool_calls: [{ extra_content: signed }] },
      {
        tool_calls: [
          { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } },
        ],
      },
    ]);
  });

  test("OpenRouter's fragments are merged, and go back only to their model", async () => {
    const detail = (fields: object) =>
      delta({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
    const { ask, sent } = await bench([
      streamOf(
        detail({ text: 'H' }),
        detail({ text: 'm' }),
        detail({ signature: 'S' }),
        delta({ content: 'Hi' }),
      ),
    ]);
    const reply = await ask();
    await ask([stored(reply), stored({ ...reply, model: 'another' })]);
    expect(
      sent()
        .messages.slice(1)
        .map((message) => message.reasoning_details),
    ).toEqual([[{ type: 'reasoning.text', index: 0, text: 'Hm', signature: 'S' }], undefined]);
  });
});

describe('a refused parameter', () => {
  test('is changed once, and remembered for that model only', async () => {
    const wrongName = refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    const { ask, endpoint, requests } = await bench([wrongName, 'Fine.'], { maxTokens: 500 });
    await ask();
    await caller([endpoint]).ask();
    await caller([{ ...endpoint, model: 'older' }]).ask();
    expect(requests.map(({ raw }) => /"(max_\w+)":500/.exec(raw)?.[1])).toEqual([
      'max_tokens',
      'max_completion_tokens',
      'max_completion_tokens',
      'max_tokens',
    ]);
  });

  test('moves the model to Responses when tools need that', async () => {
    const message =
      'Function tools with reasoning_effort are not supported. Please use /v1/responses instead.';
    const { ask, requests } = await bench([refusal(message, 400, { param: 'reasoning_effort' }), 'Fine.']);
    await ask();
    await ask();
    expect(requests.map(({ path }) => path)).toEqual([
      '/v1/chat/completions',
      '/v1/responses',
      '/v1/responses',
    ]);
  });

  test('is reported when the change does not help', async () => {
    const { fail, requests } = await bench([refusal('Unknown field: stream_options')]);
    expect((await fail()).kind).toBe('rejected');
    expect(requests.map(({ raw }) => raw.includes('stream_options'))).toEqual([true, false]);
  });
});

test.each([
  ['anthropic/claude-sonnet-4.5', [true, false, false, true]],
  ['openai/gpt-5', [false, false, false, false]],
])('through OpenRouter, the messages for %s carry cache markers: %j', async (model, expected) => {
  const { ask, sent } = await bench(['Fine.'], { provider: 'openrouter', model });
  await ask([user('Go'), stored({ calls: [readCall()] })]);
  expect(sent().messages.map((message) => JSON.stringify(message).includes('cache_control'))).toEqual(
    expected,
  );
});
