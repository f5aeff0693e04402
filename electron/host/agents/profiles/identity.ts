// profile.yaml: how an agent is shown to people and described to its teammates.
import { join } from 'node:path';
import { z } from 'zod';
import { editYaml, putValue } from '#host/base/files/yaml-file.ts';
import { EXPECTED } from '#shared/expectations.ts';
import { type Profile, PROFILE_COLORS } from '#shared/profile.ts';
import { FILES } from './layout.ts';

const text = z.union([z.string(), z.number().transform(String)]);

export const identity = z.looseObject({
  display_name: text.optional(),
  description: text.optional(),
  memory_peer: text.optional(),
  color: z
    .string()
    .regex(/^#[0-9a-f]{6}$/i, EXPECTED.color.en)
    .optional(),
});

export type IdentityChange = Partial<Pick<Profile, 'displayName' | 'description' | 'color'>>;

/** Writes the values that are given. An empty one is removed. */
export function writeIdentity(dir: string, { displayName, description, color }: IdentityChange): void {
  const given = Object.entries({ display_name: displayName, description, color }).filter(
    ([, value]) => value !== undefined,
  );
  if (given.length === 0) return;
  editYaml(join(dir, FILES.identity), identity, (document) => {
    for (const [key, value] of given) putValue(document, [key], value?.trim() || null);
  });
}

/** The colour that the fewest agents have. */
export function freshColor(taken: string[]): string {
  const uses = (color: string): number => taken.filter((other) => other === color).length;
  return Object.values(PROFILE_COLORS).reduce((best, color) => (uses(color) < uses(best) ? color : best));
}
