// Replies that look like answers and are not, and answers in shapes of their own.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Turn } from '#host/edges/tour/scripted-model.ts';
import { withTypedArguments } from '#worker/models/arguments.ts';
import { createContentReader } from '#worker/models/chat/content.ts';
import { bench, delta, readCall, stored, user } from './bench.ts';

const saying = (content: unknown, finish = 'stop'): Turn => ({
  chunks: [delta({ content }), delta({}, finish)],
});

describe('a reply that failed', () => {
  test.each([
    'function_call_filter: MALFORMED_FUNCTION_CALL',
    'network_error',
    'insufficient_system_resource',
    'abort',
  ])('with the finish reason %s is asked for again', async (reason) => {
    const { ask, progress } = await bench([saying('Half', reason), 'Whole.']);
    expect((await ask()).text).toBe('Whole.');
    expect(progress.find(({ kind }) => kind === 'retry')).toMatchObject({
      reason: { en: expect.stringContaining(reason) },
    });
  });

  test.each(['sensitive', 'content_filter: PROHIBITED_CONTENT', 'RECITATION'])(
    'with %s names the filter',
    async (reason) => {
      const { fail } = await bench([saying('', reason)]);
      expect((await fail()).message.en).toContain('content filter');
    },
  );

  test.each([
    ['model_length', true],
    ['MAX_TOKENS', true],
    ['eos', undefined],
    ['end_turn', undefined],
  ])('is not one that ends with %s', async (reason, cutOff) =>
    expect((await (await bench([saying('Text', reason)])).ask()).cutOff).toBe(cutOff),
  );

  const afterCall = [user('Read it'), stored({ calls: [readCall()] })];

  test.each(['chat_completions', 'responses', 'anthropic_messages'] as const)(
    'by being empty is nudged over %s',
    async (apiMode) => {
      const { ask, requests } = await bench([{ text: '' }, 'It says 4.'], { apiMode });
      expect((await ask(afterCall)).text).toBe('It says 4.');
      expect(requests[1]?.messages.at(-1)?.text).toContain('Your last reply was empty');
    },
  );

  test('by staying empty is an error', async () => {
    const { fail, requests } = await bench([saying('<think>Hm.</think>\n')]);
    expect((await fail(afterCall)).message.en).toContain('empty reply');
    expect(requests).toHaveLength(3);
  });
});

test('content in parts is read, with its reasoning apart', async () => {
  const parts = [
    { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
    { type: 'text', text: 'Four.' },
  ];
  expect(await (await bench([saying(parts)])).ask()).toMatchObject({ text: 'Four.', reasoning: 'Hm.' });
});

test('a server that does not stream is read', async () => {
  const body = { choices: [{ message: { content: 'Four.' }, finish_reason: 'stop' }] };
  expect((await (await bench([{ status: 200, body }])).ask()).text).toBe('Four.');
});

test('a call that is written as text is made, and never shown', async () => {
  const { ask, progress } = await bench([
    saying('<tool_call>\n{"name": "read", "arguments": {}}\n</tool_call>'),
  ]);
  expect(await ask()).toMatchObject({ text: '', calls: [{ name: 'read', arguments: '{}' }] });
  expect(progress).toEqual([]);
});

describe('however the stream is split', () => {
  const CALL = '{"name": "read", "arguments": {"path": "a"}}';
  const read = ['read{"path":"a"}'];
  const asItIs = (text: string): [string, object] => [text, { text }];

  test.each<[string, object]>([
    ['<think>\nA < b.</think>\n\nFour.', { reasoning: '\nA < b.', text: 'Four.' }],
    ['\n<thought>Hm.</thought>Four.', { reasoning: 'Hm.', text: 'Four.' }],
    [
      `<think>Hm.</think>\nLooking.\n<tool_call>${CALL}</tool_call>`,
      { reasoning: 'Hm.', text: 'Looking.\n', calls: read },
    ],
    [`<tool_call>${CALL}</tool_call>\n<tool_call>${CALL}`, { calls: [...read, ...read] }],
    [CALL, { calls: read }],
    [`\`\`\`json\n${CALL}\n\`\`\``, { calls: read }],
    ['<|python_tag|>{"type": "function", "name": "read", "parameters": {"path": "a"}}', { calls: read }],
    [`[TOOL_CALLS][${CALL}]`, { calls: read }],
    ['[TOOL_CALLS]read[ARGS]{"path": "a"}', { calls: read }],
    ['<function=read>\n<parameter=path>\na\n</parameter>\n</function>\n</tool_call>', { calls: read }],
    ['<tool_call>read\n<arg_key>path</arg_key>\n<arg_value>a</arg_value>\n</tool_call>', { calls: read }],
    asItIs('Models write <think> and </think> around it.'),
    asItIs('{"name": "Ada", "arguments": {}}'),
    asItIs('{"total": 4}'),
    asItIs('[1] a < b'),
    asItIs(`Like this: <tool_call>${CALL}</tool_call>, and no other way.`),
    asItIs(`Like this:\n\`\`\`\n<tool_call>${CALL}</tool_call>\n\`\`\``),
  ])('%j is sorted', (content, expected) => {
    const cuts = fc.array(fc.nat(content.length));
    fc.assert(
      fc.property(cuts, (at) => {
        const shown = { text: '', reasoning: '' };
        const reader = createContentReader((kind, piece) => (shown[kind] += piece));
        const edges = [0, ...at.toSorted((a, b) => a - b), content.length];
        edges.slice(1).forEach((end, index) => reader.addText(content.slice(edges[index], end)));
        const { calls, ...said } = reader.end(['read']);
        expect({ ...said, calls: calls.map((it) => it.name + it.arguments) }).toEqual({
          text: '',
          reasoning: '',
          calls: [],
          ...expected,
        });
        expect(shown).toEqual(said);
      }),
      { seed: 21, numRuns: 50 },
    );
  });
});

test('reasoning whose tag the template opened is kept out of the answer', async () => {
  const { ask } = await bench([saying('Two and two.\n</think>\n\nFour.')]);
  expect(await ask()).toMatchObject({ text: 'Four.', reasoning: 'Two and two.\n' });
});

describe('arguments', () => {
  const parameters = {
    type: 'object',
    $defs: { row: { type: 'object', properties: { n: { type: 'number' } } } },
    properties: {
      timeout: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
      all: { type: 'boolean' },
      text: { type: 'string' },
      paths: { type: 'array', items: { type: 'string' } },
      rows: { type: 'array', items: { $ref: '#/$defs/row' } },
      anything: {},
    },
  };
  const typed = (args: unknown) =>
    JSON.parse(
      withTypedArguments(readCall('a', JSON.stringify(args)), [
        { name: 'read', description: '', reads: true, parameters },
      ]).arguments,
    );

  test.each([
    [
      { timeout: '30', all: 'True', text: 7 },
      { timeout: 30, all: true, text: '7' },
    ],
    [{ paths: '["a", "b"]' }, { paths: ['a', 'b'] }],
    [{ paths: 'a' }, { paths: ['a'] }],
    [{ rows: '[{"n": "1.5"}]' }, { rows: [{ n: 1.5 }] }],
    ['{"timeout": 30}', { timeout: 30 }],
  ])('%j are read as their schema has them', (sent, meant) => expect(typed(sent)).toEqual(meant));

  test('stay as they are where the schema allows that, or nothing fits', () => {
    const sent = { text: '{"a": 1}', anything: '30', timeout: 'soon', other: '1', paths: ['1'] };
    expect(typed(sent)).toEqual(sent);
  });

  test('keep their capitals when they are nearly JSON', () => {
    const sent = { rows: '[{"Name": "Ada", "Paid": True}]' };
    expect(JSON.stringify(typed(sent))).toContain('Ada');
  });
});
