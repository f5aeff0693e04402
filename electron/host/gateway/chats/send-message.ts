import type { messagingTools as declarations } from '#shared/tools/messaging.ts';
import { siteOf } from '../../backends/places.ts';
import type { HostTools } from '../../tools/host-tool.ts';
import { botKey } from '../bots/bot.ts';
import { requireReachable } from '../routing.ts';
import { mediaIn, readAgentFile } from './files.ts';
import { passOn } from './outbox.ts';
import { targetsOf } from './targets.ts';

export const messagingTools: HostTools<typeof declarations> = {
  async send_message({ host, run }, { target, message }) {
    const { profile } = run.conversation;
    requireReachable(host.profiles, profile);
    const targets = targetsOf(host, profile);
    const list = targets.map(({ id, name }) => (name ? `${id} (${name})` : id)).join('\n');
    if (target === 'list') return { text: list };
    const to = targets.find(({ id, platform }) => id === target || platform === target.toLowerCase());
    if (!to) return { text: `That is no paired chat. Yours are:\n${list}`, isError: true };
    if (!message.trim()) return { text: 'The message is empty.', isError: true };

    const from = { profile, site: siteOf(host.profiles, run.conversation, run.owner) };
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
