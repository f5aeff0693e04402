// Proxies for undici, which is what `fetch` runs on.
import { Agent, type Dispatcher, ProxyAgent, setGlobalDispatcher } from 'undici';

/** The caller destroys it. */
export const dispatcherVia = (proxy: URL): Dispatcher =>
  // Its socks5 leaves names to the proxy, as everybody else's socks5h does.
  new ProxyAgent({ uri: proxy.href.replace(/^socks5h:/, 'socks5:'), allowH2: false });

let routed: Dispatcher | undefined;

/** Has each request find its own route, so that a redirect does too. */
export function routeRequests(proxyFor: (url: URL) => Promise<URL | undefined>): Dispatcher {
  if (routed) return routed;
  const proxies = new Map<string, Dispatcher>();
  function via(proxy: URL): Dispatcher {
    const dispatcher = proxies.get(proxy.href) ?? dispatcherVia(proxy);
    proxies.set(proxy.href, dispatcher);
    return dispatcher;
  }
  routed = new Agent({ allowH2: false }).compose((direct) => (options, handler) => {
    proxyFor(new URL(options.origin ?? ''))
      .then((proxy) => (proxy ? via(proxy).dispatch(options, handler) : direct(options, handler)))
      .catch((error: Error) => handler.onResponseError?.(null as never, error));
    return true;
  });
  setGlobalDispatcher(routed);
  return routed;
}
