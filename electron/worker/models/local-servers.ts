// How each kind of local server is asked for a model's window.
import { z } from 'zod';

const ollama = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.int().optional() })),
});
const instance = z.object({ id: z.string(), config: z.object({ context_length: z.int() }) });
const lmStudio = z.object({
  models: z.array(z.object({ key: z.string(), loaded_instances: z.array(instance) })),
});
const llamaCpp = z.object({ default_generation_settings: z.object({ n_ctx: z.int() }) });

export interface Server {
  path(model: string): string;
  windowIn(answer: unknown, model: string): number | undefined;
  truncates: boolean;
}

export const SERVERS: Record<string, Server> = {
  ollama: {
    path: () => '/api/ps',
    windowIn: (answer, model) =>
      ollama
        .parse(answer)
        .models.find(({ name }) =>
          [model, `${model}:latest`].some((it) => it.toLowerCase() === name.toLowerCase()),
        )?.context_length,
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
