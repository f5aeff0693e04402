// Keeps the web tools on the public internet. A page can tell a model to fetch anything, such as a router's
// settings or a cloud machine's credentials.
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { proxyFor } from '#network/route.ts';
import { Refusal } from '#shared/refusal.ts';
import type { AddressPolicy } from '#shared/web.ts';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

export function isPublic(address: string): boolean {
  const ip = ipaddr.process(address);
  if (ip.kind() === 'ipv4') return ip.range() === 'unicast';
  // On an IPv6-only network this is how every IPv4 site looks.
  if (ip.match(NAT64)) return isPublic(ip.toByteArray().slice(-4).join('.'));
  return ip.range() === 'unicast' && ip.match(GLOBAL_IPV6);
}

const portOf = ({ port, protocol }: URL): string => port || (protocol === 'https:' ? '443' : '80');

/** An entry is a host, a host and port, a URL, or a range such as 192.168.1.0/24. */
function covers(entry: string, url: URL, address: string): boolean {
  if (ipaddr.isValidCIDR(entry)) {
    const [ip, range] = [ipaddr.process(address), ipaddr.parseCIDR(entry)];
    return ip.kind() === range[0].kind() && ip.match(range);
  }
  const authority = ipaddr.IPv6.isValid(entry) ? `[${entry}]` : entry.replace(/^https?:\/\/|[/?#].*/gi, '');
  const port = /:(\d+)$/.exec(authority)?.[1] ?? portOf(url);
  return URL.parse(`http://${authority}`)?.hostname === url.hostname && port === portOf(url);
}

export const mayReach = (policy: AddressPolicy, url: URL, address: string): boolean =>
  isPublic(address) || policy.allow_private || policy.allowed_hosts.some((it) => covers(it, url, address));

/** Models and people often leave the scheme out. */
export function webUrl(text: string, base?: URL): URL {
  const isBare = !base && !/^[a-z][\w+.-]*:(?!\d)/i.test(text.trim());
  const url = URL.parse(isBare ? `https://${text.trim()}` : text, base?.href);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  const shown = JSON.stringify(text.slice(0, 200));
  throw new Refusal(`${shown} is not an http or https address.`, `${shown} 不是 http 或 https 地址。`);
}

/** How to connect to a URL that has been admitted. */
export type Admission =
  | { proxy: URL; lookup?: undefined }
  /** It gives the addresses that were checked, where a second question to the DNS could be given others. */
  | { proxy?: undefined; lookup: LookupFunction };

/** A proxy that stands in for the DNS answers every name from this range. */
const isStandIn = ({ address }: LookupAddress): boolean => /^198\.1[89]\./.test(address);

/** Refuses a URL that the agent may not reach. */
export async function admitUrl(policy: AddressPolicy, url: URL): Promise<Admission> {
  const host = url.hostname.replaceAll(/^\[|\]$/g, '');
  const [proxy, addresses] = await Promise.all([
    proxyFor(url),
    lookup(host, { all: true }).catch((): LookupAddress[] => []),
  ]);
  // In many offices only the proxy can look up a public name.
  if (proxy && !ipaddr.isValid(host) && addresses.every(isStandIn)) return { proxy };
  if (addresses.length === 0)
    throw new Refusal(`The host ${url.hostname} was not found.`, `找不到主机 ${url.hostname}。`);
  const barred = addresses.find(({ address }) => !mayReach(policy, url, address));
  if (barred) {
    throw new Refusal(
      `Refused: ${url.host} is a private or local address (${barred.address}). The person can allow it in this agent's web settings.`,
      `已拒绝：${url.host} 是内网或本机地址（${barred.address}）。可以在此智能体的网络设置中允许它。`,
    );
  }
  if (proxy && addresses.every(({ address }) => isPublic(address))) return { proxy };
  return {
    lookup: (_hostname, { all }, answer) =>
      all ? answer(null, addresses) : answer(null, addresses[0]?.address ?? '', addresses[0]?.family),
  };
}
