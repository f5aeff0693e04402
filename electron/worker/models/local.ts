// Model servers on this computer or its network. Each serves a model with the window that its own settings give.
import type { ModelEndpoint } from '#shared/model.ts';
import { isLocalHost } from '#shared/network.ts';
import { providers } from '#shared/providers.ts';
import type { Server } from './local-windows.ts';
import { remember } from './quirks.ts';
import { sdkOptions } from './transport.ts';
import { WireFault } from './wire.ts';

const ASK_TIMEOUT_MS = 2000;

/** Where each kind of server tells a model's window. */
const PATHS: Record<Server, (model: string) => string> = {
  ollama: () => '/api/ps',
  lmstudio: () => '/api/v1/models',
  llamacpp: (model) => `/props?${new URLSearchParams({ model })}`,
};

const SERVERS = Object.keys(PATHS) as Server[];

/** Ollama drops the oldest messages, and LM Studio can be set to cut out the middle of a conversation. */
const TRUNCATING: unknown[] = ['ollama', 'lmstudio'] satisfies Server[];

/** By address, for a server that the settings do not name: those that it can still be. */
const candidates = new Map<string, Server[]>();

async function ask(endpoint: ModelEndpoint, server: Server): Promise<number | undefined> {
  const { fetch } = sdkOptions(endpoint, (key) => ({ authorization: `Bearer ${key}` }));
  const url = endpoint.baseUrl.replace(/(\/v1)?\/*$/, '') + PATHS[server](endpoint.model);
  const response = await fetch(url, { signal: AbortSignal.timeout(ASK_TIMEOUT_MS) });
  if (!response.ok) {
    await response.body?.cancel();
    throw new WireFault('not_an_api');
  }
  const answer: unknown = await response.json();
  return (await import('./local-windows.ts')).windowIn[server](answer, endpoint.model);
}

/** A server that gave no answer may only be busy. */
const isOfAnotherKind = (answer?: PromiseSettledResult<unknown>): boolean =>
  answer?.status === 'rejected' &&
  (answer.reason instanceof WireFault || ['SyntaxError', 'ZodError'].includes((answer.reason as Error).name));

/** Asks the server for the model's window, which it knows only while the model is loaded. Never rejects. */
export async function learnWindow(endpoint: ModelEndpoint): Promise<void> {
  const { provider, baseUrl, contextLength } = endpoint;
  const isHere = isLocalHost(new URL(baseUrl).hostname);
  if (!isHere && !providers[provider]?.isLocal) return;
  const named = SERVERS.find((server) => server === provider);
  if (!named && !isHere) return;
  const servers = named ? [named] : (candidates.get(baseUrl) ?? SERVERS);
  const answers = await Promise.allSettled(servers.map((server) => ask(endpoint, server)));
  candidates.set(
    baseUrl,
    servers.filter((_, at) => !isOfAnotherKind(answers[at])),
  );
  for (const [at, answer] of answers.entries()) {
    if (answer.status === 'rejected') continue;
    remember(endpoint, {
      contextLength: answer.value ? Math.min(answer.value, contextLength ?? Infinity) : contextLength,
      servedWindow: answer.value,
      truncates: TRUNCATING.includes(servers[at]),
    });
  }
}
