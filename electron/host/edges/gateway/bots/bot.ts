import type { BotId } from '#host/state/channels/bindings.ts';
import type { BotStatus } from '#shared/api/gateway.ts';
import { backoffMs } from '#shared/backoff.ts';
import type { GatewayContext } from '../gateway.ts';
import type { Adapter } from './adapter.ts';

/** A bot that is switched on, in a host that listens. */
export interface Bot extends BotId, Pick<BotStatus, 'state' | 'name' | 'problem'> {
  /** What it was started with. When that changes, it is started afresh. */
  setup: string;
  stop: AbortController;
  adapter?: Adapter;
  /** Its work on the host's storage, which has to end before the host does. */
  receiving: Promise<unknown>;
  /** By chat and thread. */
  sending: Map<string, Promise<void>>;
  /** By session. */
  typing: Map<string, NodeJS.Timeout>;
}

export const botKey = ({ bot, platform }: BotId): string => `${bot}/${platform}`;

export function showBot(
  host: GatewayContext,
  bot: Bot,
  changes: Partial<Pick<Bot, 'state' | 'name' | 'problem'>>,
): void {
  Object.assign(bot, changes);
  host.emit({ type: 'gateway.changed' });
}

/** From a second to a minute. */
export const backoff = (failures: number): number => backoffMs(failures, 1000, 60_000);
