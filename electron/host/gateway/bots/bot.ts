import type { BotStatus } from '#shared/api/gateway.ts';
import type { Host } from '../../host.ts';
import type { BotId } from '../routing.ts';
import type { Adapter } from './adapter.ts';

/** A bot that is switched on, in a host that listens. */
export interface Bot extends BotId, Pick<BotStatus, 'state' | 'name' | 'problem'> {
  /** What it was started with. When that changes, it is started afresh. */
  setup: string;
  stop: AbortController;
  adapter?: Adapter;
  /** Its work on the host's storage, which has to end before the host does. */
  receiving: Promise<unknown>;
  sending?: Promise<void>;
  /** By session. */
  typing: Map<string, NodeJS.Timeout>;
}

export const botKey = ({ bot, platform }: BotId): string => `${bot}/${platform}`;

export function showBot(
  host: Host,
  bot: Bot,
  changes: Partial<Pick<Bot, 'state' | 'name' | 'problem'>>,
): void {
  Object.assign(bot, changes);
  host.emit({ type: 'gateway.changed' });
}

/** Doubles from a second to a minute. */
export const backoff = (failures: number): number => Math.min(1000 * 2 ** failures, 60_000);
