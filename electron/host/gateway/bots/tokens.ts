// A bot's tokens. Two holders of one token would each get some of its messages.
import { hash } from 'node:crypto';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { PLATFORM_NAMES, PLATFORMS } from '#shared/gateway.ts';
import { Refusal } from '#shared/refusal.ts';
import { tryLock } from '../../link/lock.ts';
import { readEnv } from '../../profiles/env-file.ts';
import { FILES } from '../../profiles/layout.ts';
import type { Profiles } from '../../profiles/profiles.ts';
import type { BotId } from '../routing.ts';
import type { Access } from './adapter.ts';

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

/** Every bot that has any of its tokens, switched on or not. */
export const listBots = (profiles: Profiles): BotId[] =>
  profiles.names().flatMap((bot) => {
    const own = PLATFORM_NAMES.filter((platform) =>
      PLATFORMS[platform].secrets.some((name) => hasSecret(profiles, bot, name)),
    );
    return own.map((platform) => ({ bot, platform }));
  });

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

export function accessOf(
  profiles: Profiles,
  { bot, platform }: BotId,
  values = profiles.secrets(bot),
): Access {
  const { label, secrets } = PLATFORMS[platform];
  const tokens = secrets.map((name) => {
    const token = values[name]?.trim();
    if (!token) {
      throw new Refusal(
        `${bot} needs a ${name} for ${label}. Set it with: troupe -p ${bot} secret set ${name}`,
        `${bot} 需要 ${name} 才能连接 ${label}。`,
      );
    }
    requireOwnToken(profiles, bot, name, token);
    return token;
  });
  return { tokens, baseUrl: profiles.settings(bot).platforms[platform].base_url };
}

/** Keeps this user's other homes off the bot, until the returned function is called. */
export function lockBot({ tokens, baseUrl }: Access): () => void {
  const unlock = tryLock(
    join(tmpdir(), `troupe-${userInfo().username}`),
    hash('sha256', `${baseUrl} ${tokens[0]}`),
  );
  if (unlock) return unlock;
  throw new Refusal(
    'Another Troupe home on this computer is using this bot. Stop that one, or use another bot.',
    '这台电脑上的另一个 Troupe 主目录正在使用这个机器人。请先停止它，或换一个机器人。',
  );
}
