import { expect, test } from 'vitest';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { folderWith } from '#test/support/folders.ts';

const ELSEWHERE = 'http://127.0.0.1:9/v1';
const endpoints = (config: object, env = 'OPENAI_API_KEY=openai\nCUSTOM_API_KEY=custom\nMINE=mine') =>
  openProfiles(folderWith({ 'config.yaml': JSON.stringify(config), '.env': env }), () => {}).endpoints(
    'default',
  );

test.each([
  [{ provider: 'openai' }, 'openai'],
  [{ provider: 'openai', base_url: 'https://api.openai.com/v2' }, 'openai'],
  [{ provider: 'openai', base_url: ELSEWHERE, api_key: '${OPENAI_API_KEY}' }, 'openai'],
  [{ provider: 'custom', base_url: ELSEWHERE }, 'custom'],
  [{ base_url: ELSEWHERE, api_key: '${MINE}' }, 'mine'],
  [{ provider: 'custom', base_url: ELSEWHERE, api_key: 'literal' }, 'literal'],
  [{ provider: 'custom', base_url: ELSEWHERE, api_key: 'none' }, null],
  [{ provider: 'ollama' }, null],
])('%j is called with the key %s', (model, key) => {
  expect(endpoints({ model: { default: 'm', ...model } })[0]?.apiKey).toBe(key);
});

test("a custom server never falls back on a provider's key", () => {
  const model = { provider: 'custom', default: 'm', base_url: ELSEWHERE };
  expect(endpoints({ model }, 'OPENAI_API_KEY=openai')[0]?.apiKey).toBeNull();
});

test("a fallback at another origin does not get the main server's key", () => {
  const model = { provider: 'custom', default: 'm', base_url: ELSEWHERE };
  const fallback_providers = [{ ...model, base_url: 'http://127.0.0.1:10/v1' }, model];
  expect(endpoints({ model, fallback_providers }).map(({ apiKey }) => apiKey)).toEqual([
    'custom',
    null,
    'custom',
  ]);
  const local = { provider: 'ollama', default: 'm' };
  expect(endpoints({ model: local, fallback_providers }).map(({ apiKey }) => apiKey)).toEqual([
    null,
    'custom',
    null,
  ]);
});

test.each([
  [{}, 'has no model yet'],
  [{ default: 'm', provider: 'deepseek' }, 'secret set DEEPSEEK_API_KEY'],
  [{ default: 'm', provider: 'OpenAI', base_url: ELSEWHERE }, "sent only to openai's own address"],
  [{ default: 'm', provider: 'opneai' }, 'Did you mean "openai"?'],
  [{ default: 'm', provider: 'custom' }, 'needs an address'],
  [{ default: 'm', base_url: 'localhost:8000' }, 'must start with http'],
])('%j is refused with the way out', (model, message) => {
  expect(() => endpoints({ model })).toThrow(message);
});
