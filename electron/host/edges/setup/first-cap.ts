// A new team's daily cap, whether it was set up afresh or moved in.
import { setConfig } from '#host/agents/profiles/config.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { modelsOf, ratesOf } from '#host/runs/budgets/forecast.ts';
import { readFlag, writeFlag } from '#host/state/databases/board.ts';
import type { Limit } from '#shared/budget.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';

/** No agent has a model yet. A broken config.yaml may well hold one, and first run could not write to it. */
export const isNewHome = (profiles: Profiles): boolean =>
  profiles
    .names()
    .map(profiles.describe)
    .every(({ model, problem }) => !model && !problem);

const IN_MONEY: Limit = { unit: 'cost', limit: 10 };
const IN_TOKENS: Limit = { unit: 'tokens', limit: 10_000_000 };

/** Stored, as an import that stops half-way leaves a home that no longer looks new. */
export const oweFirstCap = ({ db }: EdgesContext): void => writeFlag(db, 'uncapped', 'true');

export const isFirstCapOwed = ({ db }: EdgesContext): boolean => readFlag(db, 'uncapped') !== undefined;

/** In each unit that one of the team's models needs, and in both while it has none that can be used. */
async function fittingLimits(host: EdgesContext): Promise<Limit[]> {
  const models = host.profiles.names().flatMap((name) => modelsOf(host, name));
  const rates = await Promise.all(models.map((model) => ratesOf(host.db, model)));
  const needed = rates.map((known) => (known ? IN_MONEY : IN_TOKENS));
  return [IN_MONEY, IN_TOKENS].filter((limit) => needed.length === 0 || needed.includes(limit));
}

/** Returns what it set, which is nothing if the team has a daily cap. */
export async function setFirstCap(host: EdgesContext): Promise<Limit[]> {
  const { daily_cost: cost, daily_tokens: tokens } = host.profiles.team().budget;
  const limits = (cost ?? tokens) === undefined ? await fittingLimits(host) : [];
  const values = Object.fromEntries(limits.map(({ unit, limit }) => [`budget.daily_${unit}`, limit]));
  if (limits.length > 0) setConfig(host.profiles, DEFAULT_PROFILE, values);
  writeFlag(host.db, 'uncapped', null);
  return limits;
}
