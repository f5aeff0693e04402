// NO_PROXY has no standard, so this reads each form that curl, Go or a system's settings take.
import { BlockList, isIP } from 'node:net';

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function inRange(host: string, network: string, bits: number): boolean {
  if (!isIP(host) || !(bits <= (isIP(network) === 6 ? 128 : 32))) return false;
  const range = new BlockList();
  range.addSubnet(network, bits, familyOf(network));
  return range.check(host, familyOf(host));
}

export const bypassEntries = (list: string): string[] => list.split(/[\s,;]+/).filter(Boolean);

/** An entry is `*`, a range, or a name or address with an optional port. A name covers its subdomains. */
export function bypasses(entry: string, url: URL): boolean {
  const bare = (host: string): string => host.toLowerCase().replaceAll(/^\*?\.|[[\]]|\.$/g, '');
  const host = bare(url.hostname);
  const [, network = '', bits] = /^(.*)\/(\d+)$/.exec(entry) ?? [];
  if (isIP(network)) return inRange(host, network, Number(bits));
  const [, name = entry, port] = isIP(entry) ? [] : (/^(.*):(\d+)$/.exec(entry) ?? []);
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  return name === '*' || `.${host}`.endsWith(`.${bare(name)}`);
}
