import { isConnected, type Profile } from '#shared/profile.ts';
import { useInbox } from '../inbox/store.ts';
import { describeDoing } from './doing.ts';
import { useTeam } from './store.ts';
import { t } from './strings.ts';

interface AgentStatus {
  tone: 'idle' | 'working' | 'attention';
  text: string;
}

/** The one thing most worth knowing about an agent now. */
export function useAgentStatus(profile: Profile): AgentStatus {
  const waits = useInbox((inbox) =>
    inbox.items.some((item) => item.profile === profile.name && !['merge', 'proposal'].includes(item.kind)),
  );
  const activity = useTeam((team) => team.activities.findLast((each) => each.profile === profile.name));
  const isFailing = useTeam((team) => team.failing.includes(profile.name));
  if (waits) return { tone: 'attention', text: t('needsYou') };
  if (activity) return { tone: 'working', text: describeDoing(activity.doing) };
  if (profile.problem) return { tone: 'attention', text: t('problem') };
  if (isFailing) return { tone: 'attention', text: t('failing') };
  return { tone: 'idle', text: t(isConnected(profile) ? 'idle' : 'noModel') };
}
