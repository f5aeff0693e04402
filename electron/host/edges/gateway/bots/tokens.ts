// A bot's tokens. Two holders of one token would each get some of its messages.
import { hash } from 'node:crypto';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { hasSecret, requireOwnToken } from '#host/agents/profiles/bot-tokens.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { tryLock } from '#host/base/storage/file-lock.ts';
import type { BotId } from '#host/state/channels/bindings.ts';
import { PLATFORM_NAMES, PLATFORMS } from '#shared/gateway.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Access } from './adapter.ts';

/** Every bot that has any of its tokens, switched on or not. */
export const listBots = (profiles: Profiles): BotId[] =>
  profiles.names().flatMap((bot) => {
    const own = PLATFORM_NAMES.filter((platform) =>
      PLATFORMS[platform].secrets.some((name) => hasSecret(profiles, bot, name)),
    );
    return own.map((platform) => ({ bot, platform }));
  });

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
        `${bot} needs a ${name} for ${label}. Add it in Channels, or run: troupe -p ${bot} secret set ${name}`,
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
