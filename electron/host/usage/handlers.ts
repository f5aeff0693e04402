import type { usageApi } from '#shared/api/usage.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import { readCard } from '../board/cards.ts';
import type { Handlers } from '../handlers.ts';
import type { Host } from '../host.ts';
import { setConfig } from '../profiles/config.ts';
import { capsOver } from './caps.ts';
import { ratesOf } from './forecast.ts';
import { reportUsage, usageCsv } from './ledger.ts';

const FIRST_DAILY_COST = 10;
const FIRST_DAILY_TOKENS = 10_000_000;

function modelsOf({ profiles }: Host, profile: string): ModelEndpoint[] {
  try {
    return profiles.endpoints(profile);
  } catch {
    // An agent with no usable model spends nothing.
    return [];
  }
}

async function unpriced(host: Host, profiles: string[]): Promise<string[]> {
  const models = profiles.flatMap((profile) => modelsOf(host, profile));
  const rates = await Promise.all(models.map((model) => ratesOf(host.db, model)));
  return [...new Set(models.filter((_, index) => !rates[index]).map(({ model }) => model))];
}

const cannotHold = (model: string): Phrase => ({
  en: `No price is known for ${model}, so a cap in money cannot hold it. Set a cap in tokens as well.`,
  zh: `${model} 的价格未知，因此金额上限对它不起作用。请同时设置 token 上限。`,
});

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

export const usageHandlers: Handlers<typeof usageApi> = {
  'usage.report': (host, { by, ...filter }) => reportUsage(host.db, by, filter),
  'usage.csv': (host, filter) => usageCsv(host.db, filter),

  async 'budget.state'(host, { task = null, profile }) {
    const card = task === null ? undefined : readCard(host.board, task);
    const named = card ? [card.assignee, card.reviewer] : [profile ?? host.profiles.names()].flat();
    const agents = host.profiles.names().filter((name) => named.includes(name));
    const inMoney = agents.filter((name) => capsOver(host, [name], task).some(({ unit }) => unit === 'cost'));
    return { caps: capsOver(host, agents, task), warnings: (await unpriced(host, inMoney)).map(cannotHold) };
  },
};
