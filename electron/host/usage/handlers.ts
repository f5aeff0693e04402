import type { usageApi } from '#shared/api/usage.ts';
import type { Phrase } from '#shared/refusal.ts';
import { readCard } from '../board/cards.ts';
import type { Handlers } from '../handlers.ts';
import { capsOver } from './caps.ts';
import { reportUsage, usageCsv } from './ledger.ts';
import { unpriced } from './unpriced.ts';

const cannotHold = (model: string): Phrase => ({
  en: `No price is known for ${model}, so a cap in money cannot hold it. Set a cap in tokens as well.`,
  zh: `${model} 的价格未知，因此金额上限对它不起作用。请同时设置 token 上限。`,
});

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
