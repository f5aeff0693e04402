import { hash } from 'node:crypto';
import type { BackendSpec } from '#shared/backend.ts';

/** The same in every process for the same owner and recipe, so that they meet in one container or sandbox. */
export function sandboxName({ owner }: BackendSpec, lasting: boolean, recipe: unknown): string {
  const identity = JSON.stringify([owner.home, owner.profile, lasting || owner.work, recipe]);
  return `troupe-${owner.profile.slice(0, 32)}-${hash('sha256', identity).slice(0, 16)}`;
}
