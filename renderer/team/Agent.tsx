import type { ReactNode } from 'react';
import { PERSON } from '#shared/profile.ts';
import { Avatar } from '../ui/Avatar.tsx';
import { useProfile, useTeam } from './store.ts';
import { t } from './strings.ts';

/** What to call a profile, the person, or with null no agent. A deleted agent goes by its bare name. */
export function nameOf(name: string | null): string {
  if (name === null) return t('unassigned');
  if (name === PERSON) return t('you');
  return useTeam.getState().profiles.find((profile) => profile.name === name)?.displayName ?? name;
}

export const useAgents = (): string[] => useTeam((team) => team.profiles).map(({ name }) => name);

/** An agent's avatar and name. Null stands for no agent. */
export function Agent({ name }: { name: string | null }): ReactNode {
  const profile = useProfile(name);
  return (
    <span className="flex min-w-0 items-center gap-1.5">
      {profile && <Avatar profile={profile} />}
      <span className="truncate">{nameOf(name)}</span>
    </span>
  );
}
