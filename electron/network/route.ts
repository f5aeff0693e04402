// How this process reaches the network. The host decides the route, for itself and for its workers.
import { isLocalHost } from '#shared/network.ts';
import { trustSystemCertificates } from './certificates.ts';
import { namedFault } from './faults.ts';

export interface Router {
  /** The proxy's URL, or null to connect directly. It is not asked about local hosts. */
  proxyFor(origin: string): Promise<string | null>;
  /** The proxy variables for programs that this process starts. Null leaves them as they are. */
  variables(): Record<string, string> | null;
}

let router: Router | undefined;

export const proxyVariables: Router['variables'] = () => router?.variables() ?? null;

export const proxyUrlFor: Router['proxyFor'] = async (origin) => (await router?.proxyFor(origin)) ?? null;

/** Call it before each connection: it also has the system's certificates trusted in time. */
export async function proxyFor(url: URL): Promise<URL | undefined> {
  if (url.protocol === 'https:') trustSystemCertificates();
  const proxy = isLocalHost(url.hostname) ? null : await proxyUrlFor(url.origin);
  return proxy ? new URL(proxy) : undefined;
}

const plainFetch = globalThis.fetch;

const routedFetch: typeof fetch = async (input, init) => {
  const url = URL.parse(input instanceof Request ? input.url : String(input));
  if (!url || !/^https?:$/.test(url.protocol)) return plainFetch(input, init);
  const proxy = await proxyFor(url);
  if (!isLocalHost(url.hostname)) (await import('./dispatchers.ts')).routeRequests(proxyFor);
  return plainFetch(input, init).catch((error: unknown) => {
    throw namedFault(error, url, proxy);
  });
};

/** From now on the global `fetch` follows the router too. Returns the function that retires it. */
export function setRouter(next: Router): () => void {
  router = next;
  globalThis.fetch = routedFetch;
  return () => {
    if (router === next) router = undefined;
  };
}
