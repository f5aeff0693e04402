// Settings that Troupe does not read. They are stored, as they may be another version's, but most are slips.
import { z } from 'zod';
import { nearest } from '#host/base/utils/nearest.ts';
import { isRecord } from '#host/base/utils/plain-data.ts';
import { providers } from '#shared/providers.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { schemaAt } from '#shared/setting-keys.ts';
import type { ModelSettings, Settings } from '#shared/settings.ts';
import { toolDeclarations } from '#shared/tools/index.ts';
import { baseUrlOf, providerOf } from './endpoints.ts';

function unknownKey(section: string[], key: string, known: string[]): Phrase {
  const guess = nearest(key, known);
  const [given, meant] = [key, guess].map((it) => [...section, it].join('.'));
  return {
    en: `${given} is not a setting that Troupe reads.${guess ? ` Did you mean ${meant}?` : ''}`,
    zh: `Troupe 不会读取 ${given}。${guess ? `是不是 ${meant}？` : ''}`,
  };
}

function unknownKeys(value: unknown, path: string[] = []): Phrase[] {
  if (!isRecord(value) && !Array.isArray(value)) return [];
  const schema = schemaAt(path);
  const known = schema instanceof z.ZodObject ? Object.keys(schema.shape) : undefined;
  return Object.entries(value).flatMap(([key, item]) =>
    known && !known.includes(key) ? unknownKey(path, key, known) : unknownKeys(item, [...path, key]),
  );
}

/** A slip in this list would switch a toolset off without a word. */
function unknownToolsets(names: string[]): Phrase[] {
  const known = [...toolDeclarations.values()].map(({ toolset }) => toolset);
  return names.flatMap((name) => {
    if (known.includes(name)) return [];
    const guess = nearest(name, known);
    return {
      en: `There is no toolset "${name}". ${guess ? `Did you mean "${guess}"?` : 'See them in the agent’s settings, or run: troupe tools list'}`,
      zh: `没有名为“${name}”的工具集。${guess ? `是不是“${guess}”？` : ''}`,
    };
  });
}

function unknownProvider(block: ModelSettings): Phrase[] {
  const provider = providerOf(block);
  try {
    if (provider && !Object.hasOwn(providers, provider)) baseUrlOf(provider, block.base_url);
    return [];
  } catch (error) {
    return [phraseOf(error)];
  }
}

export const slipsIn = (settings: Settings): Phrase[] => [
  ...unknownKeys(settings),
  ...unknownToolsets(settings.toolsets ?? []),
  ...[settings.model, ...settings.fallback_providers].flatMap(unknownProvider),
];
