// All of a browser's traffic passes the guard here. Playwright's request routing would miss redirects, and the
// browser would look each name up again after the check.
import type dns from 'node:dns';
import { RequestError, Server } from 'proxy-chain';
import { phraseOf } from '#shared/refusal.ts';
import type { AddressPolicy } from '#shared/web.ts';
import { admitUrl } from '../web/guard.ts';

/** Chrome describes each form that it sees to this host. No page asked for that, so the agent is not told either. */
const AUTOFILL = 'content-autofill.googleapis.com:443';

/** Returns the listening proxy. `onRefusal` hears why a request was not passed on. */
export async function startProxy(
  policy: AddressPolicy,
  onRefusal: (reason: string) => void,
): Promise<Server> {
  const server = new Server({
    host: '127.0.0.1',
    port: 0,
    async prepareRequestFunction({ request, isHttp }) {
      if (request.url === AUTOFILL) throw new RequestError('Autofill is off.', 403);
      try {
        const url = new URL(`${isHttp ? '' : 'https://'}${request.url}`);
        const { proxy, lookup } = await admitUrl(policy, url);
        return proxy ? { upstreamProxyUrl: proxy.href } : { dnsLookup: lookup as typeof dns.lookup };
      } catch (error) {
        onRefusal(phraseOf(error).en);
        throw new RequestError(phraseOf(error).en, 403);
      }
    },
  });
  await server.listen();
  return server;
}
