import { create } from 'zustand';
import type { HostEvent } from '#shared/api/events.ts';

/** The subagent whose transcript is open. */
export const useOpenSubagent = create<{ open: { profile: string; id: string } | null }>(() => ({
  open: null,
}));

/** A subagent's cost grows with each reply that it stores. */
export const outdatesSubagents =
  (profile: string) =>
  (event: HostEvent): boolean =>
    (event.type === 'subagents.changed' || event.type === 'message.stored') && event.profile === profile;
