import { createHash } from 'node:crypto';
import type { BackendSpec } from '#shared/backend.ts';

/** The same in every process for the same owner and recipe, so that they meet in one container or sandbox. */
export function sandboxName({ owner }: BackendSpec, lasting: boolean, recipe: unknown): string {
  const identity = JSON.stringify([owner.home, owner.profile, lasting || owner.work, recipe]);
  return `troupe-${owner.profile.slice(0, 32)}-${createHash('sha256').update(identity).digest('hex').slice(0, 16)}`;
}
