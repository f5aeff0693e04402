// Chooses the proxy: the home's setting, else the environment's, else the system's.
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { Router } from '#network/route.ts';
import type { NetworkStatus } from '#shared/api/network.ts';
import { NO_PROXY, proxyUrl } from '#shared/network.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { bypassEntries, bypasses } from './bypass.ts';
import { type AskSystem, httpsProxyIn, lastSeen, lookAtSystem, routeIn, type SeenProxies } from './system.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];
const LOCAL_NETWORK = ['.local', '.lan', '.internal', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];

const variable = (name: string): string | undefined => process.env[name.toLowerCase()] || process.env[name];

/** The error does not repeat the address, which may hold a password. */
export function checkedProxy(text: string, name = 'network.proxy'): URL {
  const url = proxyUrl(text);
  if (url) return url;
  throw new Refusal(
    `${name} is not a proxy’s address. Write it like http://127.0.0.1:7890 or socks5://127.0.0.1:1080.`,
    `${name} 不是代理地址。请写成 http://127.0.0.1:7890 或 socks5://127.0.0.1:1080 这样的形式。`,
  );
}

function fromSetting(profiles: Profiles, written: string): string | null {
  if (written === NO_PROXY) return null;
  const expand = (text: string): string => profiles.expand(DEFAULT_PROFILE, text);
  // A secret that stands before the @ may hold any character.
  const text = written.replaceAll(/\$\{\w+\}(?=.*@)/g, (secret) => encodeURIComponent(expand(secret)));
  return checkedProxy(expand(text)).href;
}

function fromEnvironment(...names: string[]): string | null {
  const name = names.find(variable);
  return name ? checkedProxy(variable(name) ?? '', name).href : null;
}

const PROXY_VARIABLES = ['HTTPS_PROXY', 'ALL_PROXY', 'HTTP_PROXY'];

export function sourceOf(profiles: Profiles): NetworkStatus['source'] {
  if (profiles.team().network.proxy) return 'setting';
  return PROXY_VARIABLES.some(variable) ? 'environment' : 'system';
}

const bypassList = (profiles: Profiles): string[] =>
  bypassEntries(`${variable('NO_PROXY') ?? ''},${profiles.team().network.no_proxy ?? ''}`);

/** Programs differ in the case that they read. */
const inBothCases = (variables: Record<string, string | null | undefined>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) =>
      value ? [name, name.toLowerCase()].map((it) => [it, value]) : [],
    ),
  );

/** Those that know no SOCKS would choke on it in HTTP_PROXY. */
function variablesOf({ http, https, exceptions }: SeenProxies, bypass: string[]): Record<string, string> {
  if (!http && !https) return {};
  const direct = Object.entries(exceptions).flatMap(([origin, proxy]) =>
    proxy ? [] : new URL(origin).hostname,
  );
  return inBothCases({
    ...(https?.startsWith('socks') ? { ALL_PROXY: https } : { HTTP_PROXY: http, HTTPS_PROXY: https }),
    NO_PROXY: bypass.includes('*')
      ? '*'
      : [...new Set([...LOOPBACK, ...LOCAL_NETWORK, ...bypass, ...direct])].join(),
  });
}

function variablesFor(profiles: Profiles): Record<string, string> | null {
  const bypass = bypassList(profiles);
  switch (sourceOf(profiles)) {
    case 'setting': {
      const proxy = fromSetting(profiles, profiles.team().network.proxy ?? '');
      return variablesOf({ http: proxy, https: proxy, exceptions: {} }, bypass);
    }
    case 'environment':
      return inBothCases({
        ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, variable(name)])),
        NO_PROXY: bypass.includes('*') ? '*' : [...new Set([...bypass, ...LOOPBACK])].join(),
      });
    case 'system': {
      const seen = lastSeen(profiles.home);
      return variablesOf({ ...seen, https: httpsProxyIn(seen) }, bypass);
    }
  }
}

export function createRouter(profiles: Profiles, askSystem?: AskSystem): Router {
  const { home } = profiles;
  return {
    async proxyFor(origin) {
      const url = new URL(origin);
      if (bypassList(profiles).some((entry) => bypasses(entry, url))) return null;
      switch (sourceOf(profiles)) {
        case 'setting':
          return fromSetting(profiles, profiles.team().network.proxy ?? '');
        case 'environment':
          return fromEnvironment(
            ...(url.protocol === 'https:' ? PROXY_VARIABLES : ['HTTP_PROXY', 'ALL_PROXY']),
          );
        case 'system':
          return routeIn(askSystem ? await lookAtSystem(home, askSystem, origin) : lastSeen(home), origin);
      }
    },
    variables() {
      try {
        return variablesFor(profiles);
      } catch {
        // A broken setting stops each connection, with its cause. Programs that need none still start.
        return null;
      }
    },
  };
}
