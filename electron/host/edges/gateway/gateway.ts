// Keeps what listens in step with the settings. Only a host that stays, the app or a gateway, listens at all.
import type { EdgesContext } from '#host/edges/context.ts';
import type { HostEvent } from '#shared/api/events.ts';
import { type Answer, answerOf, Refusal } from '#shared/refusal.ts';
import type { Bot } from './bots/bot.ts';
import { reviewBots } from './bots/bots.ts';
import { relay } from './chats/relay.ts';
import type { ApiServer } from './http/server.ts';
import { gatewaySettingsOf } from './routing.ts';

export interface Gateway {
  /** Of `troupe gateway run`, if that is attached. */
  pid: number | null;
  api?: { address: string; server: Answer<ApiServer> };
  /** By `botKey`. */
  bots: Map<string, Bot>;
  listeners: Set<(event: HostEvent) => void>;
  /** Reviews run one after another; this is the last. */
  reviewed: Promise<void>;
}

export interface GatewayContext extends EdgesContext {
  gateway: Gateway;
}

export const createGateway = (): Gateway => ({
  pid: null,
  bots: new Map(),
  listeners: new Set(),
  reviewed: Promise.resolve(),
});

export const isServing = ({ role, leaving }: GatewayContext): boolean =>
  !leaving && (role === 'app' || role === 'gateway');

async function reviewApi(host: GatewayContext): Promise<void> {
  const { gateway } = host;
  const settings = isServing(host) ? gatewaySettingsOf(host.profiles).api : undefined;
  const address = settings?.enabled ? `${settings.host} ${settings.port}` : undefined;
  const was = gateway.api;
  if (was ? was.address === address && was.server.ok : !address) return;
  if (was?.server.ok) await was.server.value.close();
  gateway.api = undefined;
  if (settings && address) {
    const server = await answerOf(async () => (await import('./http/server.ts')).serveApi(host, settings));
    gateway.api = { address, server };
  }
  host.emit({ type: 'gateway.changed' });
}

/** Starts and stops whatever has to. When the host is leaving, that is everything. */
export function reviewGateway(host: GatewayContext): Promise<void> {
  // Broken settings are reported where they are read, and leave things as they were.
  const report = (error: unknown): void => void (error instanceof Refusal || host.fault(error));
  const { gateway } = host;
  gateway.reviewed = gateway.reviewed.then(async () => {
    await reviewApi(host).catch(report);
    await reviewBots(host, isServing(host)).catch(report);
  });
  return gateway.reviewed;
}

/** The gateway follows the host's events, as a client does. */
export function tellGateway(host: GatewayContext, event: HostEvent): void {
  for (const listener of host.gateway.listeners) listener(event);
  if (!isServing(host)) return;
  if (event.type === 'profiles.changed') void reviewGateway(host);
  else if (host.gateway.bots.size > 0) relay(host, event);
}
