// An agent may write to the chats of its own bots' people, and to those that are routed to it.
import type { HostTools } from '#host/runs/tool.ts';
import { type Address, chatsRoutedTo } from '#host/state/channels/bindings.ts';
import { pairedChats } from '#host/state/channels/pairings.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { messagingTools as declarations } from '#shared/tools/messaging.ts';
import { botKey } from '../bots/bot.ts';
import type { GatewayContext } from '../gateway.ts';
import { requireReachable } from '../routing.ts';
import { mediaIn, readAgentFile } from './files.ts';
import { passOn } from './outbox.ts';

export interface Target extends Address {
  /** As the model writes it. */
  id: string;
  name?: string;
}

export function targetsOf({ db }: GatewayContext, profile: string): Target[] {
  const bound = chatsRoutedTo(db, profile);
  const all = [...pairedChats(db, profile), ...bound].map((chat) => ({
    ...chat,
    id: [chat.platform, chat.chat, chat.thread].filter(Boolean).join(':'),
  }));
  return all.filter(({ id }, index) => all.findIndex((other) => other.id === id) === index);
}

export const needsChat = (host: GatewayContext, profile: string): Phrase | undefined =>
  targetsOf(host, profile).length > 0
    ? undefined
    : {
        en: 'Pair a chat app with this agent first, on the Channels page.',
        zh: '请先在“渠道”页面为这个智能体配对聊天应用。',
      };

export const messagingTools: HostTools<typeof declarations, GatewayContext> = {
  async send_message({ host, run }, { target, message }) {
    const { profile } = run.conversation;
    requireReachable(host.profiles, profile);
    const targets = targetsOf(host, profile);
    const list = targets.map(({ id, name }) => (name ? `${id} (${name})` : id)).join('\n');
    if (target === 'list') return { text: list };
    const to = targets.find(({ id, platform }) => id === target || platform === target.toLowerCase());
    if (!to) return { text: `That is no paired chat. Yours are:\n${list}`, isError: true };
    if (!message.trim()) return { text: 'The message is empty.', isError: true };

    const from = { profile, site: { ...run.owner.target, sandbox: undefined } };
    // Now, while the agent can still be told what is wrong with one.
    for (const path of mediaIn(message).paths) await readAgentFile(host.profiles, { ...from, path });
    host.db.transaction(() => passOn(host, to, message, from));
    const isConnected = host.gateway.bots.get(botKey(to))?.state === 'connected';
    return {
      text: isConnected
        ? `On its way to ${to.id}.`
        : `Queued for ${to.id}: it goes when the bot is next connected.`,
    };
  },
};
