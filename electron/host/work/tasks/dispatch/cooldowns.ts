// A rate limit or an outage is nobody's failure: everything on that provider and key waits together.
import type { Cooldown, Cooldowns } from '#host/work/context.ts';
import { backoffMs } from '#shared/backoff.ts';
import type { ModelFailure } from '#shared/model.ts';

const FIRST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 10 * 60_000;
/** A failure within this time after a wait doubles the next wait. A later one starts afresh. */
const RELAPSE_MS = 60_000;

export const isTransient = ({ kind }: ModelFailure): boolean =>
  kind === 'rate_limit' || kind === 'outage' || kind === 'unreachable';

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
  const relapses = again ? last.relapses + 1 : 0;
  const waitMs = backoffMs(relapses, FIRST_WAIT_MS, LONGEST_WAIT_MS);
  // A provider that keeps asking for no wait at all would have a worker started for each refusal.
  const askedMs = Math.max(failure.retryAfterMs ?? waitMs, again ? FIRST_WAIT_MS : 0);
  cooldowns.set(account, { failure, relapses, until: now + askedMs });
}
