import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { CreatedProfile, ProfileDetail } from '#shared/profile.ts';

export interface PersonaDraft {
  text: string;
  /** The persona that the edit began from. */
  base: string;
}

/** By the agent's folder. They outlast the screen and the app, so that leaving loses no typing. */
export const usePersonaDrafts = create(
  persist<Record<string, PersonaDraft | undefined>>(() => ({}), { name: 'persona-drafts' }),
);

export const setPersonaDraft = (path: string, draft: PersonaDraft | undefined): void =>
  void usePersonaDrafts.setState({ [path]: draft });

/** Stands in until the settings have loaded under the agent's new name, so that their fields keep focus and typing. */
export const useJustRenamed = create<{ detail?: ProfileDetail }>(() => ({}));

interface FreshClone {
  clone: (CreatedProfile & { whole: boolean; keysDropped?: boolean }) | null;
}

/** The copy that was just made, until its note is put away. */
export const useFreshClone = create<FreshClone>(() => ({ clone: null }));
