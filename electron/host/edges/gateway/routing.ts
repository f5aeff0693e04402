// Which agent a message from outside is for.
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { Address } from '#host/state/channels/bindings.ts';
import { type GatewaySettings, gatewaySettings, type ProfileRoute } from '#shared/gateway.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { quoted } from '#shared/text.ts';

export const gatewaySettingsOf = (profiles: Profiles): GatewaySettings => profiles.team().gateway;

/** For saying things, which has to work while the file is broken. Nothing is routed or admitted by these. */
export function shownSettingsOf(profiles: Profiles): GatewaySettings {
  try {
    return gatewaySettingsOf(profiles);
  } catch {
    return gatewaySettings.parse({});
  }
}

/** Each outweighs all below it. */
const PARTS = [
  ['thread_id', 'thread', 4],
  ['chat_id', 'chat', 2],
  ['guild_id', 'guild', 1],
] as const;

const matches = (route: ProfileRoute, address: Address): boolean =>
  route.platform === address.platform &&
  route.bot_profile === address.bot &&
  PARTS.every(([field, part]) => !route[field] || route[field] === address[part]);

const weightOf = (route: ProfileRoute): number =>
  PARTS.reduce((sum, [field, , weight]) => sum + (route[field] ? weight : 0), 0);

export const switchedOff = (profile: string): Refusal =>
  new Refusal(
    `The channels of ${profile} are switched off. Switch them on in Channels, or run: troupe -p ${profile} gateway start`,
    `${profile} 的渠道已关闭。请在“渠道”页面中开启。`,
  );

/** A caller from outside is not told which agents there are. */
export function requireReachable(profiles: Profiles, profile: string): string {
  const shown = quoted(profile);
  if (!profiles.has(profile)) {
    throw new Refusal(
      `This leads to the agent ${shown}, and there is none of that name. Nothing was passed on.`,
      `这里通向智能体 ${shown}，但它不存在。消息没有转交给任何人。`,
    );
  }
  if (!profiles.settings(profile).platforms.enabled) throw switchedOff(profile);
  return profile;
}

/** The most specific route's agent, else the bot's own. Of two equal routes, the first. */
export function routeOf(profiles: Profiles, address: Address): string {
  const { multiplex_profiles, profile_routes } = gatewaySettingsOf(profiles);
  const [route] = profile_routes
    .filter((each) => multiplex_profiles && matches(each, address))
    .toSorted((a, b) => weightOf(b) - weightOf(a));
  return requireReachable(profiles, route?.profile ?? address.bot);
}

/** `main` is a reserved name, so no two agents have a key in common. */
export const sessionKey = (profile: string, ...parts: string[]): string =>
  ['agent', profile === DEFAULT_PROFILE ? 'main' : profile, ...parts.filter(Boolean)].join(':');
