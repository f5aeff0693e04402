import { z } from 'zod';
import type { CreatedProfile, Profile, ProfileDetail } from '../profile.ts';
import { read, write } from './method.ts';

const profile = z.string();

export const profileApi = {
  'profile.list': read({}).returns<Profile[]>(),
  'profile.show': read({ profile }).returns<ProfileDetail>(),
  'profile.create': write({
    name: z.string(),
    displayName: z.string().optional(),
    description: z.string().optional(),
    /** `model` is a blank profile, `settings` is `--clone`, and `all` is `--clone-all`. */
    copy: z.enum(['model', 'settings', 'all']).default('model'),
    /** Default: the active profile. */
    from: profile.optional(),
    secrets: z.boolean().default(true),
  }).returns<CreatedProfile>(),
  'profile.update': write({
    profile,
    displayName: z.string().max(64).optional(),
    description: z.string().optional(),
    color: z
      .string()
      .regex(/^#[0-9a-f]{6}$/i)
      .optional(),
    persona: z.string().optional(),
  }).returns<Profile>(),
  'profile.use': write({ profile }).returns<Profile>(),
  'profile.rename': write({ profile, name: z.string() }).returns<Profile>(),
  'profile.delete': write({ profile }).returns<{ trash: string }>(),

  /** Keys are dotted paths; with none, all settings. */
  'config.get': read({ profile, key: z.string().optional() }).returns<unknown>(),
  /** All values are written, or none. A null value unsets its key. */
  'config.set': write({ profile, values: z.record(z.string(), z.json()) }).returns<null>(),

  'secret.list': read({ profile }).returns<string[]>(),
  'secret.set': write({ profile, key: z.string(), value: z.string() }).returns<null>(),
  'secret.unset': write({ profile, key: z.string() }).returns<null>(),
};
