import { expect, onTestFinished, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { startLocalServer, WINDOW_ROUTES } from '#test/support/local-server.ts';
import { done, shell, startTeam } from '#test/support/team.ts';
import { testModel } from '#worker/models/index.ts';
import { endpointAt, serve } from './bench.ts';

type Kind = keyof typeof WINDOW_ROUTES;

async function localServer(modelUrl: string, kind: Kind, window: { size: number }) {
  const server = await startLocalServer(modelUrl, kind, window);
  onTestFinished(server.close);
  return server.url;
}

test.each(Object.keys(WINDOW_ROUTES) as Kind[])(
  'a test says what window %s gives, and refuses too small a one',
  async (kind) => {
    const window = { size: 4096 };
    const url = await localServer((await serve(['OK'])).url, kind, window);
    for (const provider of [kind, 'custom']) {
      const endpoint = endpointAt(url, { provider, model: 'scripted' });
      window.size = 4096;
      await expect(testModel(endpoint)).rejects.toThrow(/only 4096 tokens.*OLLAMA_CONTEXT_LENGTH/);
      window.size = 32_768;
      expect(await testModel(endpoint)).toBe(32_768);
    }
  },
);

test('Ollama’s window is found under a name in another case, and after an answer that was lost', async () => {
  const window = { size: 32_768, isLost: true };
  const url = await localServer((await serve(['OK'])).url, 'ollama', window);
  const endpoint = endpointAt(url, { model: 'Scripted' });
  expect(await testModel(endpoint)).toBeNull();
  window.isLost = false;
  expect(await testModel(endpoint)).toBe(32_768);
});

async function taskOnOllama(size: number) {
  let steps = 0;
  const script: Script = ({ tools }) => {
    if (tools.length === 0) return 'Some of the output has been read.';
    return ++steps < 10 ? shell(`seq ${steps}000 ${steps}600`) : done();
  };
  const team = await startTeam(script);
  const baseUrl = await localServer(team.model.url, 'ollama', { size });
  const connection = { provider: 'ollama', baseUrl, key: { from: 'none' } } as const;
  await team.call('model.save', { profile: 'ada', connection, model: 'scripted' });
  return { team, id: await team.create({ title: 'Count the herons' }) };
}

test('a task is compacted within Ollama’s window, so that its brief is never dropped', async () => {
  const { team, id } = await taskOnOllama(8192);
  await team.until(id, 'done');
  expect(team.requests.some(({ tools }) => tools.length === 0)).toBe(true);
  for (const { raw, messages } of team.requests) {
    expect(raw.length / 4).toBeLessThan(8192);
    expect(messages[0]?.text).toContain('Count the herons');
  }
});

test('a reply to a brief that did not fit is not acted on', async () => {
  const { team, id } = await taskOnOllama(2048);
  const { runs } = await team.until(id, 'blocked');
  expect(runs[0]?.error).toContain('only 2048 tokens');
  expect(team.requests.every(({ step }) => step === 0)).toBe(true);
});
