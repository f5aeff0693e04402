// A new team's daily cap, whether it was set up afresh or moved in.
import type { Limit } from '#shared/budget.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import type { Host } from '../host.ts';
import { setConfig } from '../profiles/config.ts';
import { ratesOf } from './forecast.ts';
import { modelsOf } from './unpriced.ts';

const IN_MONEY: Limit = { unit: 'cost', limit: 10 };
const IN_TOKENS: Limit = { unit: 'tokens', limit: 10_000_000 };

/** Stored, as an import that stops half-way leaves a home that no longer looks new. */
export const oweFirstCap = ({ db }: Host): void =>
  void db.run("REPLACE INTO flags VALUES ('uncapped', 'true')");

export const isFirstCapOwed = ({ db }: Host): boolean =>
  db.get("SELECT 1 FROM flags WHERE name = 'uncapped'") !== undefined;

/** In each unit that one of the team's models needs, and in both while it has none that can be used. */
async function fittingLimits(host: Host): Promise<Limit[]> {
  const models = host.profiles.names().flatMap((name) => modelsOf(host, name));
  const rates = await Promise.all(models.map((model) => ratesOf(host.db, model)));
  const needed = rates.map((known) => (known ? IN_MONEY : IN_TOKENS));
  return [IN_MONEY, IN_TOKENS].filter((limit) => needed.length === 0 || needed.includes(limit));
}

/** Returns what it set, which is nothing if the team has a daily cap. */
export async function setFirstCap(host: Host): Promise<Limit[]> {
  const { daily_cost: cost, daily_tokens: tokens } = host.profiles.team().budget;
  const limits = (cost ?? tokens) === undefined ? await fittingLimits(host) : [];
  const values = Object.fromEntries(limits.map(({ unit, limit }) => [`budget.daily_${unit}`, limit]));
  if (limits.length > 0) setConfig(host.profiles, DEFAULT_PROFILE, values);
  host.db.run("DELETE FROM flags WHERE name = 'uncapped'");
  return limits;
}
