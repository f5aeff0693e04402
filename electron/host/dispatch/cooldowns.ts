// A rate limit or an outage is nobody's failure: everything on that provider and key waits together.
import { hash } from 'node:crypto';
import type { ModelEndpoint, ModelFailure } from '#shared/model.ts';

const FIRST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 10 * 60_000;
/** A failure later than this after a wait is a new one: work got done in between. */
const RELAPSE_MS = 60_000;

export interface Cooldown {
  failure: ModelFailure;
  until: number;
  waitMs: number;
}

export type Cooldowns = Map<string, Cooldown>;

export const passes = ({ kind }: ModelFailure): boolean =>
  kind === 'rate_limit' || kind === 'outage' || kind === 'unreachable';

export const accountOf = ([primary]: ModelEndpoint[]): string =>
  hash('sha256', `${primary?.baseUrl} ${primary?.apiKey}`);

export function activeCooldown(cooldowns: Cooldowns, account: string): Cooldown | undefined {
  const cooldown = cooldowns.get(account);
  return cooldown && cooldown.until > Date.now() ? cooldown : undefined;
}

/** Waits as long as the provider asked, or else twice as long as the wait that has just proved too short. */
export function coolDown(cooldowns: Cooldowns, account: string, failure: ModelFailure): void {
  const now = Date.now();
  const last = cooldowns.get(account);
  if (last && last.until > now + (failure.retryAfterMs ?? 0)) return;
  const again = last && now - last.until < RELAPSE_MS;
  const waitMs = again ? Math.min(last.waitMs * 2, LONGEST_WAIT_MS) : FIRST_WAIT_MS;
  // A provider that keeps asking for no wait at all would have a worker started for each refusal.
  const askedMs = Math.max(failure.retryAfterMs ?? waitMs, again ? FIRST_WAIT_MS : 0);
  cooldowns.set(account, { failure, waitMs, until: now + askedMs });
}
