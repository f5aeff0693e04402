import type { ReactNode } from 'react';
import { PERSON } from '#shared/profile.ts';
import { useProfile, useTeam } from '../team/store.ts';
import { Avatar } from '../ui/Avatar.tsx';
import { t } from './strings.ts';

/** What to call a profile, or the person. A deleted agent goes by its bare name. */
export const nameOf = (name: string): string =>
  name === PERSON
    ? t('you')
    : (useTeam.getState().profiles.find((profile) => profile.name === name)?.displayName ?? name);

/** An agent's avatar and name. Null stands for no agent. */
export function Agent({ name }: { name: string | null }): ReactNode {
  const profile = useProfile(name);
  return (
    <span className="flex min-w-0 items-center gap-1.5">
      {profile && <Avatar profile={profile} />}
      <span className="truncate">{name === null ? t('unassigned') : nameOf(name)}</span>
    </span>
  );
}
