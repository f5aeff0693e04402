// The chats that an agent may write to: those of its own bots' people, and those that are routed to it.
import type { Phrase } from '#shared/refusal.ts';
import type { Host } from '../../host.ts';
import type { Address } from '../routing.ts';
import { pairedChats } from './pairings.ts';

export interface Target extends Address {
  /** As the model writes it. */
  id: string;
  name?: string;
}

export function targetsOf({ db }: Host, profile: string): Target[] {
  const bound = db.all<Address>(
    'SELECT DISTINCT bot, platform, guild, chat, thread FROM bindings WHERE profile = ?',
    profile,
  );
  const all = [...pairedChats(db, profile), ...bound].map((chat) => ({
    ...chat,
    id: [chat.platform, chat.chat, chat.thread].filter(Boolean).join(':'),
  }));
  return all.filter(({ id }, index) => all.findIndex((other) => other.id === id) === index);
}

export const needsChat = (host: Host, profile: string): Phrase | undefined =>
  targetsOf(host, profile).length > 0
    ? undefined
    : {
        en: 'Pair a chat app with this agent first, on the Channels page.',
        zh: '请先在“渠道”页面为这个智能体配对聊天应用。',
      };
