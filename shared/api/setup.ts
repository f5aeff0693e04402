// Connecting a model, at first run and in an agent's settings.
import { z } from 'zod';
import type { Profile } from '../profile.ts';
import type { Phrase } from '../refusal.ts';
import { PRESET_NAMES } from '../runtime-names.ts';
import { act, read, write } from './method.ts';

/** A connection as a form holds it, before anything is saved. */
const connection = z.strictObject({
  provider: z.string(),
  baseUrl: z.string().optional(),
  key: z.discriminatedUnion('from', [
    z.strictObject({ from: z.literal('typed'), value: z.string() }),
    z.strictObject({ from: z.literal('environment') }),
    z.strictObject({ from: z.literal('profile'), profile: z.string() }),
    z.strictObject({ from: z.literal('none') }),
  ]),
});

export type Connection = z.output<typeof connection>;

const model = z.string().trim().min(1);
const position = z.int().nonnegative();

export const setupApi = {
  'setup.state': read({}).returns<{
    /** No profile has a model or a runtime yet. */
    needed: boolean;
    /** Providers whose key is in the host's environment. */
    environmentKeys: string[];
    starterTeam: { name: string; displayName: Phrase; description: Phrase; color: string }[];
  }>(),
  /** Saves the model, or else the runtime, for `default`, and makes the named starter agents with it. */
  'setup.finish': write({
    connection: connection.optional(),
    model: model.optional(),
    runtime: z.enum(PRESET_NAMES).optional(),
    team: z.array(z.string()),
    /** Of their display names, descriptions and personas. */
    language: z.enum(['en', 'zh']).default('en'),
  }).returns<Profile[]>(),

  'model.list': act({ connection }).returns<string[]>(),
  /** The model servers that are running on this computer. */
  'model.findLocal': read({}).returns<{ provider: string; baseUrl: string; models: string[] }[]>(),
  /** Answers with the context window that a local server gives the model, and refuses one that is too small. */
  'model.test': act({ connection, model }).returns<number | null>(),
  /** Tests a model exactly as a run would call it. Position 0 is the profile's own, and its fallbacks follow. */
  'model.testSaved': act({ profile: z.string(), position }).returns<number | null>(),
  /** A `fallback` is added after those that the profile has. */
  'model.save': write({
    profile: z.string(),
    connection,
    model,
    slot: z.enum(['main', 'fallback']).default('main'),
  }).returns<Profile>(),
  /** Reorders the fallback models by position. With `to` null, removes one. */
  'model.moveFallback': write({
    profile: z.string(),
    from: position,
    to: position.nullable(),
  }).returns<null>(),
};
