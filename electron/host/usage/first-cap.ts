import { DEFAULT_PROFILE } from '#shared/profile.ts';
import type { Host } from '../host.ts';
import { setConfig } from '../profiles/config.ts';
import { unpriced } from './unpriced.ts';

const FIRST_DAILY_COST = 10;
const FIRST_DAILY_TOKENS = 10_000_000;

/** Gives a new team a daily cap, in a unit that can hold its model. */
export async function setFirstCap(host: Host): Promise<void> {
  const { daily_cost: cost, daily_tokens: tokens } = host.profiles.team().budget;
  if ((cost ?? tokens) !== undefined) return;
  const isPriced = (await unpriced(host, [DEFAULT_PROFILE])).length === 0;
  const cap = isPriced
    ? { 'budget.daily_cost': FIRST_DAILY_COST }
    : { 'budget.daily_tokens': FIRST_DAILY_TOKENS };
  setConfig(host.profiles, DEFAULT_PROFILE, cap);
}
