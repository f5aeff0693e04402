// profile.yaml: how an agent is shown to people and described to its teammates.
import { z } from 'zod';
import { PROFILE_COLORS } from '#shared/profile.ts';

const text = z.union([z.string(), z.number().transform(String)]);

export const identity = z.looseObject({
  display_name: text.optional(),
  description: text.optional(),
  color: z
    .string()
    .regex(/^#[0-9a-f]{6}$/i, 'expected a colour such as "#4f46c8"')
    .optional(),
});

/** The colour that the fewest agents have. */
export function freshColor(taken: string[]): string {
  const uses = (color: string): number => taken.filter((other) => other === color).length;
  return PROFILE_COLORS.reduce((best, color) => (uses(color) < uses(best) ? color : best));
}
