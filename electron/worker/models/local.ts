// Model servers on this computer or its network. Each serves a model with the window that its own settings give.
import { z } from 'zod';
import type { ModelEndpoint } from '#shared/model.ts';
import { isLocalHost } from '#shared/network.ts';
import { providers } from '#shared/providers.ts';
import { remember } from './quirks.ts';
import { sdkOptions } from './transport.ts';

const ASK_TIMEOUT_MS = 2000;

const ollama = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.int().optional() })),
});
const instance = z.object({ id: z.string(), config: z.object({ context_length: z.int() }) });
const lmStudio = z.object({
  models: z.array(z.object({ key: z.string(), loaded_instances: z.array(instance) })),
});
const llamaCpp = z.object({ default_generation_settings: z.object({ n_ctx: z.int() }) });

interface Server {
  path(model: string): string;
  windowIn(answer: unknown, model: string): number | undefined;
  truncates: boolean;
}

const SERVERS: Record<string, Server> = {
  ollama: {
    path: () => '/api/ps',
    windowIn: (answer, model) =>
      ollama.parse(answer).models.find(({ name }) => [model, `${model}:latest`].includes(name))
        ?.context_length,
    truncates: true,
  },
  lmstudio: {
    path: () => '/api/v1/models',
    windowIn: (answer, model) =>
      lmStudio
        .parse(answer)
        .models.flatMap(({ key, loaded_instances: all }) =>
          all.filter(({ id }) => [id, key].includes(model)),
        )[0]?.config.context_length,
    // It can be set to cut out the middle of a conversation.
    truncates: true,
  },
  llamacpp: {
    path: (model) => `/props?${new URLSearchParams({ model })}`,
    windowIn: (answer) => llamaCpp.parse(answer).default_generation_settings.n_ctx,
    truncates: false,
  },
};

/** By address, for a server that the settings do not name: those that it can still be. */
const candidates = new Map<string, Server[]>();

async function ask(endpoint: ModelEndpoint, server: Server): Promise<number | undefined> {
  const { fetch } = sdkOptions(endpoint, (key) => ({ authorization: `Bearer ${key}` }));
  const url = endpoint.baseUrl.replace(/(\/v1)?\/*$/, '') + server.path(endpoint.model);
  const response = await fetch(url, { signal: AbortSignal.timeout(ASK_TIMEOUT_MS) });
  return server.windowIn(await response.json(), endpoint.model);
}

/** Asks the server for the model's window, which it knows only while the model is loaded. Never rejects. */
export async function learnWindow(endpoint: ModelEndpoint): Promise<void> {
  const { provider, baseUrl, contextLength } = endpoint;
  const named = providers[provider]?.isLocal ? SERVERS[provider] : undefined;
  if (!named && !isLocalHost(new URL(baseUrl).hostname)) return;
  const servers = named ? [named] : (candidates.get(baseUrl) ?? Object.values(SERVERS));
  const answers = await Promise.allSettled(servers.map((server) => ask(endpoint, server)));
  candidates.set(
    baseUrl,
    servers.filter((_, at) => answers[at]?.status === 'fulfilled'),
  );
  for (const [at, answer] of answers.entries()) {
    if (answer.status === 'rejected') continue;
    remember(endpoint, {
      contextLength: answer.value ? Math.min(answer.value, contextLength ?? Infinity) : contextLength,
      servedWindow: answer.value,
      truncates: servers[at]?.truncates,
    });
  }
}
