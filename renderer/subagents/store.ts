import { createContext } from 'react';
import { create } from 'zustand';
import type { HostEvent } from '#shared/api/events.ts';

/** The session whose transcript is being shown. */
export const ShownSession = createContext<{ profile: string; id: string } | null>(null);

/** The subagent whose transcript is open. */
export const useOpenSubagent = create<{ open: { profile: string; id: string } | null }>(() => ({
  open: null,
}));

/** A subagent's cost grows with each reply that it stores. */
export const outdatesSubagents =
  (profile: string) =>
  (event: HostEvent): boolean =>
    (event.type === 'subagents.changed' || event.type === 'message.stored') && event.profile === profile;
