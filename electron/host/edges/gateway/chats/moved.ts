// A Telegram group that becomes a supergroup gets another id. Its sessions, waiting messages and routes go with it.
import { editConfig } from '#host/agents/profiles/config.ts';
import { renumberChat } from '#host/state/channels/bindings.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { phraseOf } from '#shared/refusal.ts';
import { type Bot, showBot } from '../bots/bot.ts';
import type { GatewayContext } from '../gateway.ts';
import { gatewaySettingsOf } from '../routing.ts';

function moveRoutes({ profiles }: GatewayContext, { bot, platform }: Bot, from: string, to: string): void {
  const stale = gatewaySettingsOf(profiles).profile_routes.flatMap((route, index) =>
    route.platform === platform && route.bot_profile === bot && route.chat_id === from ? index : [],
  );
  if (stale.length === 0) return;
  editConfig(profiles, DEFAULT_PROFILE, (config) => {
    for (const index of stale) config.setIn(['gateway', 'profile_routes', index, 'chat_id'], to);
  });
}

export function followChat(host: GatewayContext, bot: Bot, from: string, to: string): void {
  renumberChat(host.db, bot, from, to);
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
