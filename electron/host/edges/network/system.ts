// The system's proxy. Only the app can ask for it, so it notes the answers for a host that has no window.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { fileReader, readState, writeState } from '#host/base/files/text-file.ts';
import { providers } from '#shared/providers.ts';
import { chooseProxy } from './choice.ts';

/** Answers as a PAC script does: `PROXY host:port; DIRECT`. */
export type AskSystem = (url: string) => Promise<string>;

/** Stands for any address that the system has no rule of its own for. Nothing connects to it. */
export const ANY_HOST = 'example.com';

const MAX_EXCEPTIONS = 200;

/** Asked about in advance, so that a host with no window knows them too. */
const PROVIDER_ORIGINS = Object.values(providers).flatMap(({ baseUrl, isLocal }) =>
  baseUrl && !isLocal ? new URL(baseUrl).origin : [],
);

const route = z.string().nullable();
const seenProxies = z.object({
  http: route,
  https: route,
  /** By origin: those that the system's bypass list or script sends another way. */
  exceptions: z.record(z.string(), route),
});
export type SeenProxies = z.output<typeof seenProxies>;

const fileIn = (home: string): string => join(home, 'desktop', 'system-proxy.json');
const read = fileReader(
  (_text, file): SeenProxies => readState(file, seenProxies) ?? { http: null, https: null, exceptions: {} },
);

export const lastSeen = (home: string): SeenProxies => read(fileIn(home));

const usualRoute = (seen: SeenProxies, origin: string): string | null =>
  origin.startsWith('https:') ? seen.https : seen.http;

export const routeIn = (seen: SeenProxies, origin: string): string | null =>
  Object.hasOwn(seen.exceptions, origin) ? (seen.exceptions[origin] ?? null) : usualRoute(seen, origin);

/** For what cannot ask about each address. A script that lists what to send through a proxy is judged by the providers. */
export const httpsProxyIn = (seen: SeenProxies): string | null =>
  seen.https ?? PROVIDER_ORIGINS.map((it) => routeIn(seen, it)).find(Boolean) ?? null;

/** Asks again about all that is noted, or only about `origin`, and notes what has changed. */
export async function lookAtSystem(home: string, ask: AskSystem, origin?: string): Promise<SeenProxies> {
  const routeTo = async (it: string): Promise<[string, string | null]> => [
    it,
    await chooseProxy(await ask(it)),
  ];
  const [[, http], [, https], ...answers] = await Promise.all([
    routeTo(`http://${ANY_HOST}`),
    routeTo(`https://${ANY_HOST}`),
    ...(origin ? [origin] : [...Object.keys(lastSeen(home).exceptions), ...PROVIDER_ORIGINS]).map(routeTo),
  ]);
  const before = lastSeen(home);
  const seen: SeenProxies = { http, https, exceptions: {} };
  const all = Object.entries({ ...before.exceptions, ...Object.fromEntries(answers) });
  const unusual = all.filter(([it, proxy]) => proxy !== usualRoute(seen, it));
  seen.exceptions = Object.fromEntries(unusual.slice(-MAX_EXCEPTIONS));
  if (isDeepStrictEqual(seen, before)) return seen;
  try {
    mkdirSync(dirname(fileIn(home)), { recursive: true });
    writeState(fileIn(home), seen);
  } catch {
    // A full disk must not cut the network too. The next look tries again.
  }
  return seen;
}
