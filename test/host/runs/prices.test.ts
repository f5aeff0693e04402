import { expect, test } from 'vitest';
import { priced } from '#host/runs/budgets/prices.ts';
import type { Price, Usage } from '#shared/model.ts';
import { providers } from '#shared/providers.ts';
import { endpointAt } from '#test/worker/models/bench.ts';

async function usageOf(
  provider: string,
  model: string,
  counted: Partial<Usage> = {},
  price?: Price,
): Promise<Usage | null> {
  const usage = {
    inputTokens: 100_000,
    cachedTokens: 0,
    outputTokens: 1000,
    cost: null,
    contextWindow: null,
  };
  const endpoint = endpointAt(providers[provider]!.baseUrl ?? 'http://127.0.0.1:1/v1', {
    provider,
    model,
    price,
  });
  return priced({ ...usage, ...counted }, endpoint);
}

test('fresh, cached and cache-written input are each charged at their own rate', async () => {
  const usage = await usageOf('anthropic', 'claude-sonnet-4-5', {
    cachedTokens: 50_000,
    cacheWriteTokens: 10_000,
  });
  expect(usage?.cost).toBeCloseTo(0.04 * 3 + 0.05 * 0.3 + 0.01 * 3.75 + 0.001 * 15, 6);
  expect(usage?.contextWindow).toBe(200_000);
});

test("a known model behind a gateway has its maker's price, even with counts that do not add up", async () => {
  expect((await usageOf('custom', 'gpt-4o'))?.cost).toBeCloseTo(0.26, 6);
  expect((await usageOf('custom', 'gpt-4o', { cachedTokens: 900_000 }))?.cost).toBeCloseTo(0.135, 6);
});

test.each([
  ['openai', 'not-in-the-list'],
  ['ollama', 'deepseek-r1'],
])('the price and window of %s %s are unknown, not zero', async (provider, model) => {
  expect(await usageOf(provider, model)).toMatchObject({ cost: null, contextWindow: null });
});

test("the provider's own charge and the configured window win over the list", async () => {
  const given = { cost: 0, contextWindow: 5000 };
  expect(await usageOf('openrouter', 'openai/gpt-4o', given)).toMatchObject(given);
});

test.each([
  [
    'a model that the list lacks',
    'custom',
    'qwen-new',
    { input: 2, cached: 1, output: 10 },
    0.1 + 0.05 + 0.01,
  ],
  ['cached input, when it has no price of its own', 'custom', 'qwen-new', { input: 2, output: 10 }, 0.21],
  ['a local model, as free', 'ollama', 'deepseek-r1', { input: 0, output: 0 }, 0],
  ['only the part that the list has wrong', 'openai', 'gpt-4o', { output: 1000 }, 0.125 + 0.0625 + 1],
])('an entered price counts for %s', async (_, provider, model, price, cost) => {
  expect((await usageOf(provider, model, { cachedTokens: 50_000 }, price))?.cost).toBeCloseTo(cost, 6);
});

test('half a price for an unlisted model leaves its cost unknown', async () => {
  expect((await usageOf('custom', 'qwen-new', {}, { input: 2 }))?.cost).toBeNull();
});
