import { create } from 'zustand';
import type { HostEvent } from '#shared/api/events.ts';
import type { Session } from '#shared/session.ts';
import { useHostQuery } from '../host.ts';

/** The subagent whose transcript is open. */
export const useOpenSubagent = create<{ open: { profile: string; id: string } | null }>(() => ({
  open: null,
}));

/** A subagent's cost grows with each reply that it stores. */
export const outdatesSubagents =
  (profile: string) =>
  (event: HostEvent): boolean =>
    (event.type === 'subagents.changed' || event.type === 'message.stored') && event.profile === profile;

/** What a session's subagents have cost so far, which counts as its own. */
export function useDelegatedCost({ profile, id }: Session): number {
  const { data = [] } = useHostQuery('subagent.list', { profile, session: id }, outdatesSubagents(profile));
  return data.reduce((sum, { parent, usage }) => sum + ((parent === id && usage.cost) || 0), 0);
}
