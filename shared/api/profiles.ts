import { z } from 'zod';
import { EXPECTED } from '../expectations.ts';
import type { CreatedProfile, Profile, ProfileDetail } from '../profile.ts';
import type { Phrase } from '../refusal.ts';
import { RUNTIME_NAMES } from '../runtime-names.ts';
import { SECRET_STORES } from '../settings.ts';
import { read, write } from './method.ts';

const profile = z.string();
const displayName = z.string().max(64).optional();
const description = z.string().max(2000).optional();

export const profileApi = {
  'profile.list': read({}).returns<Profile[]>(),
  'profile.show': read({ profile }).returns<ProfileDetail>(),
  'profile.create': write({
    name: z.string(),
    displayName,
    description,
    /** `model` is a blank profile, `settings` is `--clone`, and `all` is `--clone-all`. */
    copy: z.enum(['model', 'settings', 'all']).default('model'),
    /** Default: the active profile. */
    from: profile.optional(),
    secrets: z.boolean().default(true),
    /** Default: that of the source. */
    runtime: z.enum(RUNTIME_NAMES).optional(),
  }).returns<CreatedProfile>(),
  'profile.update': write({
    profile,
    displayName,
    description,
    color: z
      .string()
      .regex(/^#[0-9a-f]{6}$/i, EXPECTED.color.en)
      .optional(),
    persona: z.string().max(200_000).optional(),
    /** The text that the edit began from. If the file no longer holds it, nothing is written. */
    personaWas: z.string().optional(),
  }).returns<Profile>(),
  'profile.use': write({ profile }).returns<Profile>(),
  'profile.rename': write({ profile, name: z.string() }).returns<Profile>(),
  'profile.delete': write({ profile }).returns<{ trash: string }>(),

  /** Keys are dotted paths; with none, all settings. Null when the key is not set. */
  'config.get': read({ profile, key: z.string().optional() }).returns<unknown>(),
  /** All values are written, or none. A null value unsets its key. */
  'config.set': write({ profile, values: z.record(z.string(), z.json()) }).returns<{ hints: Phrase[] }>(),

  'secret.list': read({ profile }).returns<string[]>(),
  'secret.set': write({ profile, key: z.string(), value: z.string() }).returns<null>(),
  'secret.unset': write({ profile, key: z.string() }).returns<null>(),
  'secret.move': write({ profile, store: z.enum(SECRET_STORES) }).returns<null>(),
  /** Removes every secret, and every literal key in config.yaml. */
  'secret.clear': write({ profile }).returns<null>(),
};
