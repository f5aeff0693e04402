import { clipped, listOf, squeezed } from '#shared/text.ts';
import type { Host } from '../host.ts';
import type { RunOwner } from '../runs/run.ts';
import { isOffered } from '../tools/catalog.ts';

const DESCRIPTION_LENGTH = 300;

/** The part of the system prompt that tells an agent whom it can give tasks to. */
export function describeTeam(host: Host, profile: string, owner: RunOwner): string | undefined {
  if (!isOffered(host, profile, owner, 'kanban_create')) return undefined;
  const lines = host.profiles
    .names()
    .map(host.profiles.describe)
    .flatMap(({ name, description, model }) => {
      const about = clipped(squeezed(description), DESCRIPTION_LENGTH);
      return model ? [about ? `${name}: ${about}` : name] : [];
    });
  return listOf('The agents that can be given tasks', lines) || undefined;
}
