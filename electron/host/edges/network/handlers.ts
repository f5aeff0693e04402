import { setConfig } from '#host/agents/profiles/config.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { setSecret } from '#host/agents/profiles/secrets.ts';
import type { Handlers } from '#host/base/handlers.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { proxyFor } from '#network/route.ts';
import type { networkApi, NetworkStatus } from '#shared/api/network.ts';
import { NO_PROXY } from '#shared/network.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { checkedProxy, sourceOf } from './router.ts';
import { ANY_HOST, lastSeen } from './system.ts';

const PASSWORD = 'PROXY_PASSWORD';

const shown = ({ protocol, host }: URL): string => `${protocol}//${host}`;

async function status(profiles: Profiles, url?: string): Promise<NetworkStatus> {
  const proxy = await proxyFor(new URL(url ?? `https://${ANY_HOST}`));
  const source = sourceOf(profiles);
  const listed =
    !url && !proxy && source === 'system' && Object.values(lastSeen(profiles.home).exceptions).find(Boolean);
  return {
    source,
    proxy: proxy ? shown(proxy) : null,
    ...(listed && { someThrough: shown(new URL(listed)) }),
  };
}

/** Saves its password as a secret, and returns the address that refers to that. */
function withoutPassword(profiles: Profiles, written: string): string {
  if (written === NO_PROXY || written.includes('${')) return written;
  const { protocol, username, password, host } = checkedProxy(written);
  if (!password) return written;
  setSecret(profiles, DEFAULT_PROFILE, PASSWORD, decodeURIComponent(password));
  return `${protocol}//${username}:\${${PASSWORD}}@${host}`;
}

export const networkHandlers: Handlers<typeof networkApi, EdgesContext> = {
  'network.status': ({ profiles }, { url }) => status(profiles, url),
  'network.setProxy'({ profiles }, { proxy }) {
    setConfig(profiles, DEFAULT_PROFILE, { 'network.proxy': proxy && withoutPassword(profiles, proxy) });
    return status(profiles);
  },
};
