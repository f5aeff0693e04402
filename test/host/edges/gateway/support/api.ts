// A team whose HTTP API listens, with a key for `default` and `ada`.
import OpenAI from 'openai';
import { expect } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { startTeam } from '#test/support/team.ts';

export async function serve(script: Script) {
  const team = await startTeam(script, { agents: ['ada', 'keyless'] });
  const set = (values: Record<string, unknown>, profile = 'default') =>
    team.call('config.set', { profile, values });
  expect((await team.call('gateway.status', {})).api.url).toBeNull();
  await set({ 'gateway.api.enabled': true, 'gateway.api.port': 0 });
  const keys: Record<string, string> = {};
  for (const profile of ['default', 'ada']) keys[profile] = await team.call('gateway.newKey', { profile });
  const url = (await team.call('gateway.status', {})).api.url!;
  const base = (profile: string) => (profile === 'default' ? `${url}/v1` : `${url}/p/${profile}/v1`);
  const client = (profile: string) =>
    new OpenAI({ baseURL: base(profile), apiKey: keys[profile] }).chat.completions;
  const send = (profile: string, path: string, body?: unknown, headers = {}, signal?: AbortSignal) =>
    fetch(base(profile) + path, {
      ...(body !== undefined && {
        method: 'POST',
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),
      headers: { authorization: `Bearer ${keys[profile]}`, ...headers },
      signal,
    });
  return { ...team, set, keys, url, base, client, send };
}
