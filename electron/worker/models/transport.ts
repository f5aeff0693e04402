// The fetch that every SDK is given. It decides what is sent, and to whom.
import { exchange } from './http.ts';
import { type Address, WireFault } from './wire.ts';

const MAX_REDIRECTS = 3;

/** The SDKs add headers from the environment, so only these are let through. */
const SDK_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

export interface SdkOptions {
  baseURL: string;
  apiKey: string;
  maxRetries: number;
  timeout: number;
  logLevel: 'off';
  fetch: typeof fetch;
}

export function sdkOptions(
  endpoint: Address,
  authorize: (key: string) => Record<string, string>,
): SdkOptions {
  const base = URL.parse(endpoint.baseUrl);
  if (!base || !/^https?:$/.test(base.protocol)) throw new WireFault('bad_url');
  if (/[^ -~]/.test(endpoint.apiKey ?? '')) throw new WireFault('bad_key');

  const send = async (url: URL, init: RequestInit, redirects: number): Promise<Response> => {
    if (url.origin !== base.origin || redirects > MAX_REDIRECTS)
      throw new WireFault('redirected', url.origin);
    const allowed = [...new Headers(init.headers)].filter(([name]) => SDK_HEADERS.includes(name));
    const response = await exchange(url, init, {
      ...Object.fromEntries(allowed),
      ...(endpoint.apiKey && authorize(endpoint.apiKey)),
    });
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    const isPage = response.ok && response.headers.get('content-type')?.startsWith('text/html');
    if (!location && !isPage) return response;
    await response.body?.cancel();
    if (!location) throw new WireFault('not_an_api');
    return send(new URL(location, url), init, redirects + 1);
  };

  return {
    baseURL: endpoint.baseUrl,
    // The SDK never holds the real key, and with this in its place it looks for no other.
    apiKey: 'set-by-transport',
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    fetch: (url, init = {}) => send(new URL(url instanceof Request ? url.url : url), init, 0),
  };
}
