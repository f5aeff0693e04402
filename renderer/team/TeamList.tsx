import { BookMarked, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { t as memory } from '../memory/strings.ts';
import { navigate } from '../navigation.ts';
import { IconButton } from '../ui/Button.tsx';
import { addAgent } from './AddAgent.tsx';
import { AgentRow } from './AgentRow.tsx';
import { useTeam } from './store.ts';
import { t } from './strings.ts';

export function TeamList(): ReactNode {
  const profiles = useTeam((team) => team.profiles);
  return (
    <>
      <div className="mt-3 flex items-center pl-2">
        <h2 className="flex-1 caption">{t('team')}</h2>
        <IconButton icon={BookMarked} label={memory('team')} onClick={() => navigate({ screen: 'memory' })} />
        <IconButton icon={Plus} label={t('add')} onClick={addAgent} />
      </div>
      <ul aria-label={t('team')} className="min-h-0 flex-1 space-y-px overflow-y-auto">
        {profiles.map((profile) => (
          <li key={profile.name}>
            <AgentRow profile={profile} />
          </li>
        ))}
      </ul>
    </>
  );
}
