import { History, SquarePen } from 'lucide-react';
import { host } from '../host.ts';
import { useRoute } from '../navigation.ts';
import type { Command } from '../palette/command.ts';
import { useTeam } from '../team/store.ts';
import { newChat, openChat } from './place.ts';
import { t } from './strings.ts';

const HITS_PER_AGENT = 4;

export function commands(): Command[] {
  const route = useRoute.getState();
  const { profiles } = useTeam.getState();
  const agent = profiles.find(({ name, active }) => ('profile' in route ? name === route.profile : active));
  if (!agent) return [];
  const title = t('newChatWith', { name: agent.displayName });
  return [
    { id: 'chat.new', title, icon: SquarePen, shortcut: 'CmdOrCtrl+N', run: () => newChat(agent.name) },
  ];
}

/** Every agent's chats and task runs. */
export async function search(query: string): Promise<Command[]> {
  const found = useTeam.getState().profiles.map(async ({ name: profile, displayName }) => {
    const hits = await host.call('session.search', { profile, query, limit: HITS_PER_AGENT });
    return hits.map((hit) => ({
      id: `chat.${profile}.${hit.id}`,
      title: hit.title,
      detail: [displayName, hit.snippet].filter(Boolean).join(' · '),
      icon: History,
      run: () => openChat(profile, hit.id, hit),
    }));
  });
  return (await Promise.all(found)).flat();
}
