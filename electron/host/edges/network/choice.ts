// A PAC script answers with a list, as in `PROXY a:8080; PROXY b:8080; DIRECT`, of which the first that is up is meant.
import { once } from 'node:events';
import { connect } from 'node:net';
import { proxyUrl } from '#shared/network.ts';

const SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS5: 'socks5', SOCKS: 'socks5' };
const PROBE_MS = 3000;
/** How long a proxy is taken to stay up, or down. */
const KNOWN_MS = 15_000;

const probes = new Map<string, { at: number; isUp: Promise<boolean> }>();

function isUp({ href, hostname, port, protocol }: URL): Promise<boolean> {
  const known = probes.get(href);
  if (known && Date.now() - known.at < KNOWN_MS) return known.isUp;
  const socket = connect(
    Number(port) || (protocol === 'https:' ? 443 : 80),
    hostname.replaceAll(/[[\]]/g, ''),
  );
  const answer = once(socket, 'connect', { signal: AbortSignal.timeout(PROBE_MS) })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
  probes.set(href, { at: Date.now(), isUp: answer });
  return answer;
}

/** Null to connect directly. When none is up it is the first, for the error to name. */
export async function chooseProxy(answer: string): Promise<string | null> {
  const choices = answer.split(';').flatMap((entry): (URL | null)[] => {
    const [kind = '', address] = entry.trim().split(/\s+/);
    const proxy = SCHEMES[kind] && proxyUrl(`${SCHEMES[kind]}://${address}`);
    return proxy ? [proxy] : kind === 'DIRECT' ? [null] : [];
  });
  if (choices.length > 1) {
    for (const proxy of choices) if (!proxy || (await isUp(proxy))) return proxy?.href ?? null;
  }
  return choices[0]?.href ?? null;
}
