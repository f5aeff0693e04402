// Reads a model's window out of what each kind of local server answers.
import { z } from 'zod';

const ollama = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.int().optional() })),
});
const instance = z.object({ id: z.string(), config: z.object({ context_length: z.int() }) });
const lmStudio = z.object({
  models: z.array(z.object({ key: z.string(), loaded_instances: z.array(instance) })),
});
const llamaCpp = z.object({ default_generation_settings: z.object({ n_ctx: z.int() }) });

export type Server = 'ollama' | 'lmstudio' | 'llamacpp';

export const windowIn: Record<Server, (answer: unknown, model: string) => number | undefined> = {
  ollama: (answer, model) =>
    ollama
      .parse(answer)
      .models.find(({ name }) =>
        [model, `${model}:latest`].some((it) => it.toLowerCase() === name.toLowerCase()),
      )?.context_length,
  lmstudio: (answer, model) =>
    lmStudio
      .parse(answer)
      .models.flatMap(({ key, loaded_instances: all }) =>
        all.filter(({ id }) => [id, key].includes(model)),
      )[0]?.config.context_length,
  llamacpp: (answer) => llamaCpp.parse(answer).default_generation_settings.n_ctx,
};
