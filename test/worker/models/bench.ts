// A scripted server and a model that calls it, closed when the test ends.
import { onTestFinished } from 'vitest';
import {
  type Script,
  type ScriptedModel,
  startScriptedModel,
  type Turn,
} from '#host/edges/tour/scripted-model.ts';
import type { ModelEndpoint, ModelFailure, ModelProgress } from '#shared/model.ts';
import type { AssistantMessage, Message, Reply, ToolResult, UserMessage } from '#shared/session.ts';
import { openModel } from '#worker/models/index.ts';
import { type Budget, ModelError } from '#worker/models/model.ts';

export const KEY = 'sk-test-0123456789abcdef';

export const prefix = {
  system: 'You are a careful agent.',
  tools: [
    { name: 'read', description: 'Reads.', parameters: { type: 'object', properties: {} }, reads: true },
  ],
};

let lastId = 0;

export const user = (text: string, rest: Partial<UserMessage> = {}): UserMessage => ({
  role: 'user',
  origin: 'person',
  text,
  id: ++lastId,
  createdAt: 0,
  ...rest,
});

/** A reply as the host would store it, with `result` for each of its calls. */
export function stored(
  reply: Partial<Reply>,
  result: ToolResult | null = { text: 'done' },
): AssistantMessage {
  const whole: Reply = { text: '', reasoning: '', calls: [], provider: 'other', model: 'other', usage: null };
  const saved = Object.assign(whole, JSON.parse(JSON.stringify(reply)) as Reply);
  const calls = saved.calls.map((call) => ({
    ...call,
    subject: '',
    state: 'finished' as const,
    result,
    startedAt: 0,
    finishedAt: 0,
  }));
  return { ...saved, role: 'assistant', id: ++lastId, createdAt: 0, calls };
}

export const readCall = (id = 'a', args = '{}') => ({ id, name: 'read', arguments: args });

export const refusal = (message: string, status = 400, rest = {}): Turn => ({
  status,
  body: { error: { message, ...rest } },
});

export const delta = (content: object, finish_reason: string | null = null) => ({
  choices: [{ delta: content, finish_reason }],
});

/** A list is played in order, and its last turn repeats. */
export async function serve(
  script: Script | Turn[],
  options?: Parameters<typeof startScriptedModel>[1],
): Promise<ScriptedModel> {
  let served = 0;
  const play = Array.isArray(script) ? () => script[served++] ?? script.at(-1)! : script;
  const server = await startScriptedModel(play, options);
  onTestFinished(() => server.close());
  return server;
}

export const endpointAt = (baseUrl: string, rest: Partial<ModelEndpoint> = {}): ModelEndpoint => ({
  provider: 'custom',
  // Ports are reused, and what is learnt about a URL and model outlives a test.
  model: `model-${++lastId}`,
  baseUrl,
  apiKey: KEY,
  apiMode: 'chat_completions',
  contextLength: null,
  ...rest,
});

export const noCaps: Budget = {
  reserve: async () => ({ meterAt: Infinity }),
  meter: async () => Infinity,
  async abandon() {},
};

export function caller(endpoints: ModelEndpoint[]) {
  const model = openModel(endpoints);
  const progress: ModelProgress[] = [];
  const stop = new AbortController();
  const ask = (messages: Message[] = [user('Hello')]): Promise<Reply> =>
    model.reply(
      { prefix, messages },
      { signal: stop.signal, budget: noCaps, onProgress: (event) => progress.push(event) },
    );
  const fail = async (messages?: Message[]): Promise<ModelFailure> => {
    const outcome = await ask(messages).catch((error: unknown) => error);
    if (outcome instanceof ModelError) return outcome.failure;
    throw new Error(`Expected a failure, not ${JSON.stringify(outcome)}`);
  };
  return { ask, fail, progress, stop };
}

export async function bench(script: Script | Turn[], settings: Partial<ModelEndpoint> = {}) {
  const server = await serve(script);
  const endpoint = endpointAt(server.url, settings);
  const sent = (index = -1) =>
    server.requests.at(index)!.body as Record<string, unknown> & { messages: Record<string, unknown>[] };
  return { ...server, ...caller([endpoint]), endpoint, sent };
}
