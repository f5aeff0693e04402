import { create } from 'zustand';
import type { Profile } from '#shared/profile.ts';
import type { Activity } from '#shared/session.ts';
import { follow, host } from '../host.ts';

interface Team {
  /** Loaded before any screen renders. */
  profiles: Profile[];
  /** One for each live run, chats and tasks alike. */
  activities: Activity[];
  loaded: boolean;
}

export const useTeam = create<Team>(() => ({ profiles: [], activities: [], loaded: false }));

export const useProfile = (name: string | null): Profile | undefined =>
  useTeam((team) => team.profiles.find((profile) => profile.name === name));

export const agentOptions = (): { value: string; label: string }[] =>
  useTeam.getState().profiles.map(({ name, displayName }) => ({ value: name, label: displayName }));

export function followTeam(): () => void {
  const stops = [
    follow('profile.list', {}, ['profiles.changed'], ({ data }) =>
      useTeam.setState((team) => ({ profiles: data ?? team.profiles, loaded: true })),
    ),
    follow('activity.list', {}, [], ({ data = [] }) => useTeam.setState({ activities: data })),
    host.on((event) => {
      if (event.type !== 'activity.changed') return;
      const others = useTeam
        .getState()
        .activities.filter(({ profile, session }) => profile !== event.profile || session !== event.session);
      const activities = event.activity ? [...others, event.activity] : others;
      useTeam.setState({ activities: activities.toSorted((a, b) => a.since - b.since) });
    }),
  ];
  return () => stops.forEach((stop) => stop());
}
