import { Agent, fetch, Response } from 'undici';
import { dispatcherVia } from '#network/dispatchers.ts';
import { namedFault } from '#network/faults.ts';
import { version } from '#package' with { type: 'json' };
import type { AddressPolicy } from '#shared/web.ts';
import { admitUrl, webUrl } from './guard.ts';

const MAX_REDIRECTS = 10;
const MAX_MEGABYTES = 20;
const TIMEOUT_MS = 45_000;
const REDIRECTS = [301, 302, 303, 307, 308];

const HEADERS = {
  'user-agent': `Mozilla/5.0 (compatible; Troupe/${version})`,
  accept: 'text/html, text/markdown, application/pdf, */*;q=0.8',
};

export interface Download {
  /** Where the redirects ended. */
  url: URL;
  contentType: string;
  bytes: Buffer;
}

/** Counted as it arrives and after decompression, since the declared length may be absent or far smaller. */
async function readBody(response: Response): Promise<Buffer> {
  const limit = MAX_MEGABYTES * 2 ** 20;
  const tooLarge = new Error(`It is larger than ${MAX_MEGABYTES} MB.`);
  if (Number(response.headers.get('content-length')) > limit) throw tooLarge;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > limit) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** As a browser reads it, also from a header that is sent twice. Empty if it names none. */
const typeOf = async ({ headers }: Response): Promise<string> =>
  (await new Response(null, { headers }).blob()).type;

/** Follows redirects itself, so that the guard sees every hop. */
export async function download(address: string, policy: AddressPolicy, stop: AbortSignal): Promise<Download> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_MS)]);
  let url = webUrl(address);
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const { proxy, lookup } = await admitUrl(policy, url);
    const dispatcher = proxy ? dispatcherVia(proxy) : new Agent({ connect: { lookup } });
    try {
      const response = await fetch(url, { dispatcher, signal, headers: HEADERS, redirect: 'manual' });
      const location = REDIRECTS.includes(response.status) && response.headers.get('location');
      if (location) url = webUrl(location, url);
      else if (!response.ok)
        throw new Error(`The site answered ${response.status} ${response.statusText}`.trim());
      else
        return {
          url,
          contentType: await typeOf(response),
          bytes: await readBody(response),
        };
    } catch (error) {
      throw namedFault(error, url, proxy);
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new Error(`It redirects more than ${MAX_REDIRECTS} times.`);
}
