// A Telegram group that becomes a supergroup gets another id. Its sessions, waiting messages and routes go with it.
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { phraseOf } from '#shared/refusal.ts';
import type { Host } from '../../host.ts';
import { editConfig } from '../../profiles/config.ts';
import { type Bot, showBot } from '../bots/bot.ts';
import { gatewaySettingsOf } from '../routing.ts';

const IN_OLD_CHAT = '(bot, platform, chat) = (@bot, @platform, @from)';

function moveRoutes({ profiles }: Host, { bot, platform }: Bot, from: string, to: string): void {
  const stale = gatewaySettingsOf(profiles).profile_routes.flatMap((route, index) =>
    route.platform === platform && route.bot_profile === bot && route.chat_id === from ? index : [],
  );
  if (stale.length === 0) return;
  editConfig(profiles, DEFAULT_PROFILE, (config) => {
    for (const index of stale) config.setIn(['gateway', 'profile_routes', index, 'chat_id'], to);
  });
}

export function followChat(host: Host, bot: Bot, from: string, to: string): void {
  const move = { bot: bot.bot, platform: bot.platform, from, to };
  host.db.transaction(() => {
    // If the move was heard of late, a session may have begun under the new id, and the chat stays in that one.
    host.db.run(
      `UPDATE bindings SET chat = @to, current = current AND (profile, thread) NOT IN
         (SELECT profile, thread FROM bindings WHERE current AND (bot, platform, chat) = (@bot, @platform, @to))
       WHERE ${IN_OLD_CHAT}`,
      move,
    );
    host.db.run(`UPDATE outbox SET chat = @to WHERE ${IN_OLD_CHAT}`, move);
  });
  host.emit({ type: 'gateway.changed' });
  try {
    moveRoutes(host, bot, from, to);
  } catch (error) {
    const { en, zh } = phraseOf(error);
    const problem = {
      en: `The chat ${from} is now ${to}. Change that in its routes, which could not be saved: ${en}`,
      zh: `聊天 ${from} 已变为 ${to}。它的路由未能保存，请手动修改：${zh}`,
    };
    showBot(host, bot, { problem });
  }
}
