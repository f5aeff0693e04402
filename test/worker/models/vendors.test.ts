// Each vendor's own rules for a request, and its own words for a failure.
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import type { Script, Turn } from '#host/edges/tour/scripted-model.ts';
import type { ToolSpec } from '#shared/channel.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import { toolDeclarations } from '#shared/tools/index.ts';
import { openModel } from '#worker/models/index.ts';
import { bench, noCaps, readCall, refusal, stored, user } from './bench.ts';

const TPM =
  'Request too large for gpt in organization org on tokens per min (TPM): Limit 30000, Requested 45210. The input or output tokens must be reduced in order to run successfully.';
const QUOTA = 'You exceeded your current quota, please check your plan and billing details.';
const quota = (message: string): Turn => refusal(message, 429, { code: 'insufficient_quota' });
const inBand = (message: string): Turn => ({ chunks: [{ error: { message } }] });

test.each<[string, Turn, object]>([
  [
    'a request past the tokens of a minute',
    refusal(TPM, 429, { code: 'rate_limit_exceeded' }),
    { kind: 'overflow', contextWindow: 30_000 },
  ],
  [
    'the same at Groq',
    refusal(TPM, 413, { code: 'rate_limit_exceeded' }),
    { kind: 'overflow', contextWindow: 30_000 },
  ],
  [
    'LM Studio’s overflow',
    inBand('The number of tokens to keep from the initial prompt is greater than the context length.'),
    { kind: 'overflow' },
  ],
  [
    'its other one',
    { status: 200, body: { error: 'Cannot truncate prompt with n_keep (5120) >= n_ctx (4096)' } },
    { kind: 'overflow', contextWindow: 4096 },
  ],
  [
    'DashScope’s throttle',
    quota(`${QUOTA} See https://help.aliyun.com/zh/model-studio/error-code#token-limit`),
    { kind: 'rate_limit', retryAfterMs: 60_000 },
  ],
  ['its free quota', quota('Free allocated quota exceeded.'), { kind: 'billing' }],
  ['OpenAI’s empty account', quota(QUOTA), { kind: 'billing' }],
  [
    'Gemini’s throttle',
    refusal(`${QUOTA} Please retry in 23.5s.`, 429),
    { kind: 'rate_limit', retryAfterMs: 23_500 },
  ],
  [
    'a model outside Gemini’s free tier',
    refusal(`${QUOTA} Quota exceeded for metric: requests, limit: 0`, 429),
    { kind: 'billing' },
  ],
  [
    'Anthropic’s spending limit',
    refusal('You have reached your specified API usage limits.'),
    { kind: 'billing' },
  ],
  [
    'xAI’s overflow',
    {
      status: 400,
      body: {
        code: 'invalid-argument',
        error: "This model's maximum prompt length is 131072 but the request contains 140000 tokens.",
      },
    },
    { kind: 'overflow', contextWindow: 131_072 },
  ],
  [
    'Mistral’s, which is under no `error`',
    {
      status: 400,
      body: {
        object: 'error',
        message: 'Prompt contains 40000 tokens, too large for model with 32768 maximum context length',
      },
    },
    { kind: 'overflow', contextWindow: 32_768 },
  ],
  ['MiniMax’s', refusal('invalid params, context window exceeds limit (2013)'), { kind: 'overflow' }],
  ['Groq’s', refusal('Please reduce the length of the messages or completion.'), { kind: 'overflow' }],
  [
    'Together’s',
    refusal("The input (9000 tokens) is longer than the model's context length (8192 tokens)."),
    { kind: 'overflow', contextWindow: 8192 },
  ],
  [
    'Groq’s limit for a day',
    refusal(
      'Rate limit reached on tokens per day (TPD): Limit 100000, Used 97050, Requested 3619. Please try again in 9m38.5s.',
      429,
    ),
    { kind: 'rate_limit', retryAfterMs: 578_500 },
  ],
  [
    'xAI’s empty account',
    {
      status: 429,
      body: {
        error: 'Your team has either used all available credits or reached its monthly spending limit.',
      },
    },
    { kind: 'billing' },
  ],
  ['OpenRouter’s moderation', refusal('Your input was flagged', 403), { kind: 'rejected' }],
])('%s is put in its class', async (_, turn, expected) => {
  const { fail, requests } = await bench([turn]);
  expect(await fail()).toMatchObject(expected);
  expect(requests).toHaveLength(1);
});

test('a tool call that Groq could not read is asked for again', async () => {
  const { ask } = await bench([
    refusal('Failed to call a function.', 400, { code: 'tool_use_failed' }),
    'OK',
  ]);
  expect((await ask()).text).toBe('OK');
});

test('a field that Mistral lists as extra is left out', async () => {
  const detail = [
    { type: 'extra_forbidden', loc: ['body', 'stream_options'], msg: 'Extra inputs are not permitted' },
  ];
  const { ask, sent } = await bench([{ status: 422, body: { object: 'error', message: { detail } } }, 'OK']);
  await ask();
  expect(sent()).not.toHaveProperty('stream_options');
});

describe('turns', () => {
  const history = [
    user('Brief'),
    user('Summary'),
    stored({ calls: [readCall('toolu_01A')] }),
    user('A comment'),
  ];

  test('of the user are joined, for any server', async () => {
    const { ask, requests } = await bench(['OK']);
    await ask(history);
    expect(requests[0]?.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'user']);
    expect(requests[0]?.messages[0]?.text).toBe('Brief\n\n---\n\nSummary');
  });

  test('stay apart when one has an image', async () => {
    const { ask, requests } = await bench(['OK']);
    await ask([user('Brief'), { ...user('A photo'), images: [{ mediaType: 'image/png', data: 'AAAA' }] }]);
    const parts = JSON.parse(requests[0]!.raw).messages[1].content;
    expect(parts.map((part: { text?: string }) => part.text ?? '').join('')).toBe('Brief\n\n---\n\nA photo');
  });

  test('and ids are as Mistral wants them', async () => {
    const { ask, requests } = await bench(['OK'], { model: 'mistral-large' });
    expect((await ask(history)).text).toBe('OK');
    expect(requests).toHaveLength(1);
  });

  test('are so too once a template of any name has objected', async () => {
    const { ask, requests } = await bench([
      inBand('Error rendering prompt: conversation roles must alternate'),
      'OK',
    ]);
    await ask(history);
    expect(requests[1]?.messages.map(({ role }) => role)).toEqual([
      'user',
      'assistant',
      'tool',
      'assistant',
      'user',
    ]);
  });
});

describe('tools', () => {
  const spec = (name: string, parameters: object = {}) =>
    ({ name, description: name, reads: false, parameters }) as ToolSpec;
  const own = [...toolDeclarations].map(([name, { parameters }]) =>
    spec(name, z.toJSONSchema(parameters, { io: 'input' })),
  );
  const byId = {
    type: 'object',
    properties: { id: { type: 'integer', enum: [1, 2] }, kind: { const: 'id' } },
    required: ['id', 'kind'],
  };
  const byName = { type: 'object', properties: { name: true, kind: { const: 'name' } }, required: ['kind'] };
  const odd = [
    spec('either', { anyOf: [byId, byName] }),
    spec('list', {
      type: 'object',
      properties: {
        items: { type: 'array' },
        pair: { type: ['array', 'null'], items: [{ type: 'string' }] },
      },
    }),
    spec('tree', {
      $ref: '#/$defs/node',
      $defs: { node: { type: 'object', properties: { next: { $ref: '#/$defs/node' } } } },
    }),
    spec('bare'),
  ];
  const blank = spec('sort', { properties: { by: { enum: ['', 'date'], pattern: '[a-z]*' } } });

  async function offer(tools: ToolSpec[], script: Script | Turn[], settings: Partial<ModelEndpoint> = {}) {
    const { endpoint, requests, sent } = await bench(script, settings);
    const model = openModel([endpoint]);
    const options = { signal: new AbortController().signal, budget: noCaps, onProgress() {} };
    return {
      requests,
      sent,
      ask: () => model.reply({ prefix: { system: '', tools }, messages: [user('Go')] }, options),
    };
  }

  test.each<Partial<ModelEndpoint>>([
    {},
    { apiMode: 'responses' },
    { apiMode: 'anthropic_messages' },
    { model: 'gemini-3' },
  ])('with odd schemas, and all of Troupe’s own, are taken at once by %j', async (settings) => {
    const { ask, requests } = await offer([...own, ...odd, blank], ['OK'], settings);
    expect((await ask()).leftOut).toBeUndefined();
    expect(requests).toHaveLength(1);
  });

  test('keep every branch’s properties, and require what all do', async () => {
    const { ask, sent } = await offer(odd, ['OK']);
    await ask();
    const properties = {
      id: byId.properties.id,
      name: {},
      kind: { anyOf: [{ const: 'id' }, { const: 'name' }] },
    };
    expect(sent()).toHaveProperty('tools.0.function.parameters', {
      type: 'object',
      properties,
      required: ['kind'],
    });
  });

  test('get from Gemini the object that it had to write as a string', async () => {
    const call = { name: 'kanban_complete', args: { summary: 'Done', metadata: '{"rows": 3}' } };
    const { ask } = await offer(own, [{ calls: [call] }], { model: 'gemini-3' });
    expect(JSON.parse((await ask()).calls[0]!.arguments)).toEqual({ summary: 'Done', metadata: { rows: 3 } });
  });

  test.each([
    "Invalid schema for function 'list': bad pattern",
    'tools.1.custom.input_schema: JSON schema is invalid',
    'tools[0].function_declarations[1].parameters: bad',
  ])('are left out and named when refused with "%s"', async (words) => {
    const { ask, requests } = await offer(odd, ({ tools }) =>
      tools.includes('list') ? refusal(words) : 'OK',
    );
    expect((await ask()).leftOut).toEqual(['list']);
    expect((await ask()).leftOut).toBeUndefined();
    expect(requests.at(-1)).toMatchObject({
      tools: ['either', 'tree', 'bare'],
      system: expect.stringContaining('list'),
    });
  });

  test.each(['chat_completions', 'anthropic_messages'] as const)(
    'are made plain once Kimi objects over %s',
    async (apiMode) => {
      const { ask, requests } = await offer([...own, ...odd], ['OK'], { model: 'kimi-k3', apiMode });
      expect((await ask()).leftOut).toBeUndefined();
      expect(requests).toHaveLength(2);
    },
  );

  test('are made plain for a server that cannot turn them into a grammar', async () => {
    const words = "JSON schema conversion failed:\nPattern must start with '^' and end with '$'";
    const { ask } = await offer([blank], ({ raw }) => (raw.includes('pattern') ? refusal(words) : 'OK'));
    expect(await ask()).toMatchObject({ text: 'OK' });
  });

  test('are found by their property when Kimi names only that', async () => {
    const words =
      "tools.function.parameters is not a valid moonshot flavored json schema, details: <At path 'properties.pair.items': bad>";
    const { ask } = await offer(odd, ({ tools }) => (tools.includes('list') ? refusal(words) : 'OK'));
    expect((await ask()).leftOut).toEqual(['list']);
  });

  test('past OpenAI’s 128 are left out and named', async () => {
    const { ask } = await offer(
      Array.from({ length: 130 }, (_, at) => spec(`t${at}`)),
      ['OK'],
    );
    expect((await ask()).leftOut).toEqual(['t128', 't129']);
  });
});
