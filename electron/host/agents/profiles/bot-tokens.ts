// No two agents may have the same bot token, since each would get only some of its messages.
import { join } from 'node:path';
import { readEnv } from '#host/agents/secrets/env-file.ts';
import { PLATFORM_NAMES, PLATFORMS } from '#shared/gateway.ts';
import { Refusal } from '#shared/refusal.ts';
import { FILES } from './layout.ts';
import type { Profiles } from './profiles.ts';

const TOKENS = PLATFORM_NAMES.flatMap((platform) => PLATFORMS[platform].secrets);

/** Without asking the keychain for its value. A blank line left in `.env` is no secret. */
export function hasSecret(profiles: Profiles, profile: string, name: string): boolean {
  try {
    return Boolean(readEnv(join(profiles.dir(profile), FILES.secrets))[name]?.trim());
  } catch {
    // One agent's unreadable file must not take the others' bots away.
    return false;
  }
}

export function requireOwnToken(profiles: Profiles, profile: string, name: string, value: string): void {
  if (!TOKENS.includes(name)) return;
  const other = profiles
    .names()
    .find(
      (each) =>
        each !== profile &&
        hasSecret(profiles, each, name) &&
        profiles.secrets(each)[name]?.trim() === value.trim(),
    );
  if (other === undefined) return;
  throw new Refusal(
    `${profile} cannot have the same ${name} as ${other}. Give each a bot of its own, or keep one bot and add a route.`,
    `${profile} 不能与 ${other} 使用同一个 ${name}。请为它们各建一个机器人，或保留一个机器人并添加路由。`,
  );
}
