// Proxies for Node's own `http` and `https`.
import type { Agent, ClientRequest } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { Agent as ChoosingAgent, type AgentConnectOpts } from 'agent-base';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { proxyRefusal } from './faults.ts';
import { proxyFor } from './route.ts';

/** The library passes a proxy's refusal on as if the server had given it. */
class TunnelAgent extends HttpsProxyAgent<string> {
  override async connect(
    request: ClientRequest,
    options: AgentConnectOpts,
  ): ReturnType<HttpsProxyAgent<string>['connect']> {
    let status = 200;
    request.once('proxyConnect', ({ statusCode }: { statusCode: number }) => (status = statusCode));
    const socket = await super.connect(request, options);
    if (status === 200) return socket;
    throw proxyRefusal(this.proxy, options.host ?? '', status);
  }
}

const agents = new Map<string, Agent>();

function newAgent(proxy: URL, protocol: string): Agent {
  const options = { keepAlive: true };
  if (proxy.protocol === 'socks5h:') return new SocksProxyAgent(proxy, options);
  // Proxies often allow tunnels to port 443 alone.
  return protocol === 'https:' ? new TunnelAgent(proxy, options) : new HttpProxyAgent(proxy);
}

export function agentVia(proxy: URL, { protocol }: URL): Agent {
  const key = `${protocol} ${proxy.href}`;
  const agent = agents.get(key) ?? newAgent(proxy, protocol);
  agents.set(key, agent);
  return agent;
}

class RoutingAgent extends ChoosingAgent {
  async connect(_request: ClientRequest, { host = '', port }: AgentConnectOpts): Promise<Agent> {
    const url = new URL(`https://${host.includes(':') ? `[${host}]` : host}:${port}`);
    const proxy = await proxyFor(url);
    return proxy ? agentVia(proxy, url) : https.globalAgent;
  }
}

const plainRequest = https.request;
const agent = new RoutingAgent({ keepAlive: true });

/** For an SDK that takes no agent. A WebSocket would pass by the global one, so each request is given this. */
export function routeSdkRequests(): void {
  https.request = ((options: RequestOptions | URL | string, ...rest: []) => {
    const isBare = typeof options === 'object' && !(options instanceof URL) && !options.agent;
    return plainRequest(isBare ? { ...options, agent } : options, ...rest);
  }) as typeof https.request;
}
