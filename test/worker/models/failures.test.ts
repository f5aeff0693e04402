import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Turn } from '#host/edges/tour/scripted-model.ts';
import type { ApiMode } from '#shared/model.ts';
import { fakeClock } from '#test/support/clock.ts';
import { testModel } from '#worker/models/index.ts';
import { bench, caller, delta, endpointAt, KEY, refusal, serve, user } from './bench.ts';

describe('a failure that time will not mend', () => {
  test.each<[string, Turn, string]>([
    [
      'billing',
      refusal('Quota.', 429, { type: 'insufficient_quota', code: 'insufficient_quota' }),
      'out of credit',
    ],
    ['billing', refusal('Your credit balance is too low to access the API.'), 'out of credit'],
    [
      'auth',
      { status: 400, body: [{ error: { code: 400, message: 'API key not valid.' } }] },
      'refused the API key',
    ],
    ['auth', refusal(`${KEY} may not use this model`, 403), '*** may not use this model'],
    [
      'rejected',
      { status: 400, body: [{ error: { code: 400, message: 'Bad schema.' } }] },
      '(400: Bad schema)',
    ],
    ['rejected', { status: 404, body: { error: 'model not found' } }, '(404: model not found)'],
    ['rejected', { status: 200, body: '<html>', headers: { 'content-type': 'text/html' } }, 'ends in /v1'],
    ['rejected', { chunks: [delta({}, 'content_filter')] }, 'content filter'],
  ])('is not retried, and names the URL but not the key: %s %j', async (kind, turn, words) => {
    const { fail, requests, url } = await bench([turn]);
    const failure = await fail();
    expect(failure).toMatchObject({ kind, message: { en: expect.stringContaining(words) } });
    expect(Object.values(failure.message).map((text) => [text.includes(url), text.includes(KEY)])).toEqual([
      [true, false],
      [true, false],
    ]);
    expect(requests).toHaveLength(1);
  });

  test.each([
    [{ baseUrl: 'localhost:8000' }, 'is not a web address'],
    [{ apiKey: 'sk-abc\u200b' }, 'paste it again'],
  ])('%j is refused before any request', async (settings, words) => {
    const { fail, requests } = await bench(['Fine.'], settings);
    expect((await fail()).message.en).toContain(words);
    expect(requests).toEqual([]);
  });
});

describe('a failure inside a 200 answer', () => {
  const down = { code: 502, message: 'down' };

  test.each<[ApiMode, object]>([
    ['chat_completions', { error: down, choices: [{ delta: {}, finish_reason: 'error' }] }],
    ['chat_completions', { error: down, choices: [] }],
    [
      'responses',
      { type: 'response.failed', response: { error: { code: 'server_error', message: 'down' } } },
    ],
    ['responses', { type: 'error', code: 'server_error', message: 'down' }],
    ['anthropic_messages', { type: 'error', error: { type: 'overloaded_error', message: 'down' } }],
  ])('is retried with its cause shown: %s %j', async (apiMode, chunk) => {
    const { ask, progress } = await bench([{ chunks: [chunk] }, 'Fine.'], { apiMode });
    expect((await ask()).text).toBe('Fine.');
    expect(progress[0]).toMatchObject({ reason: { en: expect.stringMatching(/having trouble \(.*down\)/) } });
  });

  test.each<[string, object[], object]>([
    ['before the first token', [delta({ role: 'assistant' })], { firstTokenTimeout: 0.3 }],
    ['after it', [delta({ content: 'Hi' })], { idleTimeout: 0.3 }],
  ])('keep-alive comments do not hide a stall %s', async (_, start, timeout) => {
    const chunks = [...start, ...Array<string>(10_000).fill(': OPENROUTER PROCESSING\n\n')];
    const { endpoint } = await bench([{ chunks, pace: 20 }], timeout);
    await expect(testModel(endpoint)).rejects.toThrow('sent nothing for 0.3 seconds');
  });
});

describe('waiting', () => {
  test.each<ApiMode>(['chat_completions', 'responses', 'anthropic_messages'])(
    'for a first byte lasts as long as the setting says, past the limits of fetch and the SDK: %s',
    async (apiMode) => {
      const [asked, answer] = [Promise.withResolvers<void>(), Promise.withResolvers<Turn>()];
      const { ask, requests } = await bench(() => (asked.resolve(), answer.promise), {
        apiMode,
        firstTokenTimeout: 3600,
      });
      // Its five minutes are counted on a clock that a test cannot move.
      const fetch = vi.spyOn(globalThis, 'fetch');
      onTestFinished(() => fetch.mockRestore());
      fakeClock({ toFake: ['setTimeout', 'clearTimeout'] });
      const reply = ask();
      await asked.promise;
      vi.advanceTimersByTime(3_599_000);
      vi.useRealTimers();
      answer.resolve('At last.');
      expect([(await reply).text, requests.length, fetch.mock.calls]).toEqual(['At last.', 1, []]);
    },
  );

  const limited = (after: string): Turn => ({ status: 429, headers: { 'retry-after': after } });

  test('a short Retry-After is shown, and can be stopped', async () => {
    const { ask, progress, stop } = await bench([limited('5')]);
    const reply = ask();
    await expect.poll(() => progress[0]).toMatchObject({ kind: 'retry', waitMs: 5000 });
    stop.abort('enough');
    await expect(reply).rejects.toBe('enough');
  });

  test.each([20, 259_200])('one of %i seconds is left to the host', async (seconds) => {
    const { fail, requests } = await bench([limited(String(seconds))]);
    expect(await fail()).toMatchObject({ kind: 'rate_limit', retryAfterMs: seconds * 1000 });
    expect(requests).toHaveLength(1);
  });

  test('an unreachable model is reported after two short waits', async () => {
    const { fail, close, progress, url } = await bench(['Fine.']);
    await close();
    const { kind, message } = await fail();
    expect([kind, message.en]).toEqual(['unreachable', expect.stringContaining(`${url} (ECONNREFUSED)`)]);
    expect(progress).toMatchObject([{ waitMs: 250 }, { waitMs: 750 }]);
  });

  test('a fallback answers with its own key, and keeps the rest of the run', async () => {
    const [main, spare] = [await serve([refusal('No credit.', 402)]), await serve(['Spare.'])];
    const { ask } = caller([
      endpointAt(main.url),
      endpointAt(spare.url, { apiKey: 'spare', model: 'small' }),
    ]);
    expect([await ask(), await ask()]).toMatchObject([{ model: 'small' }, { model: 'small' }]);
    expect(main.requests).toMatchObject([{ key: KEY }]);
    expect(spare.requests).toMatchObject([{ key: 'spare' }, { key: 'spare' }]);
  });

  test('when every provider fails, the failure that will pass is reported', async () => {
    const [main, spare] = [await serve([refusal('No credit.', 402)]), await serve([limited('60')])];
    expect((await caller([endpointAt(main.url), endpointAt(spare.url)]).fail()).kind).toBe('rate_limit');
  });
});

describe('an overflow', () => {
  test.each<[object, number | undefined]>([
    [{ code: 'context_length_exceeded' }, undefined],
    [
      {
        type: 'exceed_context_size_error',
        message: 'request (9 tokens) exceeds the available context size (8 tokens)',
      },
      8,
    ],
    [{ message: 'Context size has been exceeded.' }, undefined],
    [{ message: "This model's maximum context length is 4096 tokens." }, 4096],
    [{ message: 'prompt is too long: 210000 tokens > 200000 maximum' }, 200_000],
    [{ message: 'prompt too long; exceeded max context length by 4 tokens' }, undefined],
    [{ message: 'The model is loaded with context length of only 2048 tokens' }, 2048],
  ])('is known by %j, and teaches the window', async (error, contextWindow) => {
    const { ask, fail } = await bench([{ status: 400, body: { error } }, 'Fine.']);
    expect(await fail()).toMatchObject({ kind: 'overflow', contextWindow });
    expect((await ask()).usage?.contextWindow).toBe(contextWindow ?? null);
  });

  test('is not read into a reply that speaks of one', async () => {
    expect(await (await bench(['prompt is too long']).then(({ ask }) => ask())).text).toBe(
      'prompt is too long',
    );
  });

  test('that is only an oversized output limit lowers the limit', async () => {
    const message =
      "This model's maximum context length is 8000 tokens. However, you requested 11000 tokens (3000 in the messages, 8000 in the completion).";
    const { ask, sent } = await bench([refusal(message), 'Fine.'], { maxTokens: 8000 });
    await ask();
    expect(sent().max_tokens).toBe(5000);
  });

  test('is noticed when Ollama cuts the prompt without a word', async () => {
    const { fail } = await bench([{ text: 'Eh?', usage: { inputTokens: 4096 } }], { provider: 'ollama' });
    const failure = await fail([user('word '.repeat(10_000))]);
    expect(failure).toMatchObject({ kind: 'overflow', contextWindow: 4096 });
    expect(failure.message.en).toContain('OLLAMA_CONTEXT_LENGTH');
  });
});
