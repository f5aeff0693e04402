import { create } from 'zustand';
import type { HostEvent } from '#shared/api/events.ts';
import type { Profile } from '#shared/profile.ts';
import type { Activity } from '#shared/session.ts';
import { follow, host } from '../host.ts';

interface Team {
  /** Loaded before any screen renders. */
  profiles: Profile[];
  /** One for each live run, chats and tasks alike. */
  activities: Activity[];
  /** The agents whose latest chat ended with an error. */
  failing: string[];
}

export const useTeam = create<Team>(() => ({ profiles: [], activities: [], failing: [] }));

export const useProfile = (name: string | null): Profile | undefined =>
  useTeam((team) => team.profiles.find((profile) => profile.name === name));

export const agentOptions = (): { value: string; label: string }[] =>
  useTeam.getState().profiles.map(({ name, displayName }) => ({ value: name, label: displayName }));

const concernsChats = (event: HostEvent): boolean =>
  event.type === 'session.changed'
    ? event.session.source === 'chat'
    : event.type === 'session.deleted' || event.type === 'profiles.changed';

/** Resolves once the agents are known, and follows them for as long as the window is open. */
export function followTeam(): Promise<void> {
  const known = Promise.withResolvers<void>();
  follow('profile.list', {}, ['profiles.changed'], ({ data }) => {
    if (data) useTeam.setState({ profiles: data });
    known.resolve();
  });
  follow('activity.list', {}, [], ({ data = [] }) => useTeam.setState({ activities: data }));
  follow('chat.failing', {}, concernsChats, ({ data = [] }) => useTeam.setState({ failing: data }));
  host.on((event) => {
    if (event.type !== 'activity.changed') return;
    const others = useTeam
      .getState()
      .activities.filter(({ profile, session }) => profile !== event.profile || session !== event.session);
    const activities = event.activity ? [...others, event.activity] : others;
    useTeam.setState({ activities: activities.toSorted((a, b) => a.since - b.since) });
  });
  return known.promise;
}
