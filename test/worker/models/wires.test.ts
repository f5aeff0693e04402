import { globalAgent } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { API_MODES } from '#shared/model.ts';
import { listModels, testModel } from '#worker/models/index.ts';
import { bench, endpointAt, KEY, prefix, readCall, refusal, serve, stored, user } from './bench.ts';

const image = { mediaType: 'image/png', data: 'aW1hZ2U=' };

describe.each(API_MODES)('over %s', (apiMode) => {
  test('text and reasoning stream, and parallel calls and usage arrive whole', async () => {
    const calls = [
      { name: 'read', args: { path: '笔记 🎭.md' } },
      { name: 'read', args: {} },
    ];
    const usage = { inputTokens: 100, cachedTokens: 60, outputTokens: 7 };
    const turn = { reasoning: 'Let me see.', text: 'Reading both now.', calls, usage, pace: 1 };
    const { ask, progress, requests } = await bench([turn], { apiMode, contextLength: 9000 });

    expect(await ask()).toMatchObject({
      text: 'Reading both now.',
      reasoning: 'Let me see.',
      calls: [{ arguments: '{"path":"笔记 🎭.md"}' }, { arguments: '{}' }],
      usage: { ...usage, cost: null, contextWindow: 9000 },
    });
    expect(progress.map((event) => 'delta' in event && `${event.kind}:${event.delta}`)).toEqual([
      'reasoning:Let ',
      'reasoning:me ',
      'reasoning:see.',
      'text:Reading ',
      'text:both ',
      'text:now.',
    ]);
    expect(requests).toMatchObject([{ key: KEY, system: prefix.system, tools: ['read'], step: 0 }]);
  });

  test('a call that never finished is played back with a result, and broken arguments as none', async () => {
    const { ask, requests } = await bench(['Fine.'], { apiMode });
    await ask([user('Go'), stored({ calls: [readCall('a', '{"path":"a')] }, null), user('hi')]);
    expect(requests[0]!.messages).toEqual([
      { role: 'user', text: 'Go' },
      { role: 'assistant', text: '', calls: [{ name: 'read', arguments: '{}' }] },
      { role: 'tool', text: 'This call did not finish.' },
      { role: 'user', text: 'hi' },
    ]);
  });

  test('an id that another provider reused in every turn keeps each result', async () => {
    const { ask, requests } = await bench(['Fine.'], { apiMode });
    const turn = (text: string) => stored({ calls: [readCall('terminal:0')] }, { text });
    await ask([user('Go'), turn('one'), turn('two')]);
    const results = requests[0]!.messages.filter(({ role }) => role === 'tool');
    expect(results.map(({ text }) => text)).toEqual(['one', 'two']);
    expect(requests[0]!.raw.includes('terminal:0')).toBe(apiMode === 'chat_completions');
  });

  test('images from the person and from tools are sent, until the model refuses them', async () => {
    const { ask, requests } = await bench(
      ({ raw }) =>
        raw.includes(image.data) ? refusal('This model does not support image input.') : 'No eyes.',
      { apiMode },
    );
    const shot = stored({ calls: [readCall()] }, { text: 'A screenshot.', images: [image] });
    const history = [user('Look', { images: [image] }), shot];
    await ask(history);
    await ask(history);
    expect(requests.map(({ raw }) => raw.split(image.data).length - 1)).toEqual([2, 0, 0]);
    expect(requests[1]!.messages[0]!.text).toContain('An image is left out');
  });

  test.each(['cut', 'reset'] as const)('a stream %s in mid-call is retried, never run', async (fault) => {
    const calls = [{ name: 'read', args: { path: 'a.md' } }];
    const { ask, progress } = await bench([{ text: 'Half', calls, fault }, 'Whole'], { apiMode });
    expect(await ask()).toMatchObject({ text: 'Whole', calls: [] });
    expect(progress.slice(-2)).toMatchObject([{ kind: 'retry' }, { delta: 'Whole' }]);
  });

  test('the connection is kept for the next call, though the answer ends after its last event', async () => {
    const { ask, url } = await bench([{ text: 'Fine.', pace: 5 }], { apiMode });
    await ask();
    await expect.poll(() => Object.keys(globalAgent.freeSockets).join()).toContain(new URL(url).host);
  });

  test('stopping rejects with the reason and hangs up', async () => {
    const { ask, progress, requests, stop } = await bench([{ text: 'Half', fault: 'hang' }], { apiMode });
    const reply = ask();
    await expect.poll(() => progress.length).toBe(1);
    stop.abort('enough');
    await expect(reply).rejects.toBe('enough');
    await requests[0]!.closed;
  });

  test('models are listed and tested, and a wrong key is refused without being shown', async () => {
    const { url, requests } = await serve(['OK'], { keys: [KEY], models: ['b', 'a'] });
    expect(await listModels(endpointAt(url, { apiMode }))).toEqual(['a', 'b']);
    await testModel(endpointAt(url, { apiMode }));
    expect(requests).toHaveLength(1);

    const wrong = endpointAt(url, { apiMode, apiKey: 'sk-wrong' });
    const sentence = `${url} refused the API key; set a valid key in the agent's model settings.`;
    await expect(listModels(wrong)).rejects.toMatchObject({ name: 'Refusal', message: sentence });
    await expect(testModel(wrong)).rejects.toMatchObject({ name: 'Refusal', message: sentence });
  });

  test('no key or address is taken from the environment', async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    const other = await serve(['Wrong server']);
    for (const vendor of ['OPENAI', 'ANTHROPIC']) {
      for (const name of ['API_KEY', 'ADMIN_KEY', 'AUTH_TOKEN']) vi.stubEnv(`${vendor}_${name}`, 'ambient');
      vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, 'Authorization: Bearer ambient');
      vi.stubEnv(`${vendor}_BASE_URL`, other.url);
    }
    const { ask, requests } = await bench(['Hi'], { apiMode, apiKey: null });
    await ask();
    expect(requests).toMatchObject([{ key: null }]);
  });

  test('a redirect is followed within the origin, and refused beyond it', async () => {
    const other = await serve(['Wrong server']);
    const { ask, fail, requests } = await bench(
      ({ path }) => {
        const location = requests.length === 1 ? `${path}?moved` : new URL(path, other.url).href;
        return requests.length === 2 ? 'Moved' : { status: 307, headers: { location } };
      },
      { apiMode },
    );
    expect((await ask()).text).toBe('Moved');
    expect((await fail()).message.en).toContain(`redirects to ${new URL(other.url).origin}`);
    expect(other.requests).toEqual([]);
  });
});

describe.each(['responses', 'anthropic_messages'] as const)('signed reasoning over %s', (apiMode) => {
  const thought = { reasoning: 'Hm.', calls: [{ name: 'read', args: {} }] };

  test('goes back only to the model that made it', async () => {
    const { ask, requests } = await bench([thought], { apiMode });
    const reply = await ask();
    await ask([user('Go'), stored(reply)]);
    await ask([user('Go'), stored({ ...reply, model: 'another' })]);
    expect(requests.map(({ raw }) => raw.includes('scripted-signature'))).toEqual([false, true, false]);
  });

  test('is left out once the provider no longer accepts it', async () => {
    const stale = refusal('messages.1.content.0: Invalid `signature` in `thinking` block.');
    const { ask } = await bench(({ raw }) => (raw.includes('scripted-signature') ? stale : thought), {
      apiMode,
    });
    expect((await ask([user('Go'), stored(await ask())])).calls).toHaveLength(1);
  });
});

test.each([
  ['chat_completions', { choices: [{ finish_reason: 'length' }] }],
  [
    'responses',
    { type: 'response.incomplete', response: { incomplete_details: { reason: 'max_output_tokens' } } },
  ],
  ['anthropic_messages', { type: 'message_delta', delta: { stop_reason: 'max_tokens' } }],
] as const)('a reply over %s that reaches its output limit is marked as cut off', async (apiMode, chunk) => {
  const { ask } = await bench([{ chunks: [chunk] }, 'Fine.'], { apiMode });
  expect([(await ask()).cutOff, (await ask()).cutOff]).toEqual([true, undefined]);
});

test('Claude is told to cache the prefix, the previous request and this one', async () => {
  const { ask, sent } = await bench(['Fine.'], { apiMode: 'anthropic_messages' });
  await ask([user('One'), stored({ text: 'Yes' }), user('Two'), stored({ calls: [readCall()] })]);
  const marked = (part: unknown) => JSON.stringify(part).includes('"cache_control":{"type":"ephemeral"}');
  expect(marked(sent().system)).toBe(true);
  expect(sent().messages.map(marked)).toEqual([false, false, true, false, true]);
});

test('an older Claude is asked again without adaptive thinking, and within its output limit', async () => {
  const { ask, sent } = await bench(
    [
      refusal('adaptive thinking is not supported on this model'),
      refusal('max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens'),
      'Fine.',
    ],
    { apiMode: 'anthropic_messages' },
  );
  await ask();
  expect([sent(0).thinking, sent().thinking]).toEqual([
    { type: 'adaptive', display: 'summarized' },
    undefined,
  ]);
  expect(sent().max_tokens).toBe(8192);
});

test('the scripted server, like a real one, refuses a call or a result that stands alone', async () => {
  const { url } = await serve(['Fine.']);
  const call = { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'read', arguments: '{}' } }] };
  const result = { role: 'tool', tool_call_id: 'a', content: 'done' };
  const hi = { role: 'user', content: 'hi' };
  const status = async (...messages: object[]) =>
    (await fetch(`${url}/chat/completions`, { method: 'POST', body: JSON.stringify({ messages }) })).status;
  expect([await status(call, hi), await status(hi, result), await status(call, result, hi)]).toEqual([
    400, 400, 200,
  ]);
});
