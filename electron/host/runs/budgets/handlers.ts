import type { Handlers } from '#host/base/handlers.ts';
import type { RunsContext } from '#host/runs/context.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { reportUsage, usageCsv } from '#host/state/usage/ledger.ts';
import type { usageApi } from '#shared/api/usage.ts';
import type { Cap } from '#shared/budget.ts';
import type { Phrase } from '#shared/refusal.ts';
import { capsOver } from './caps.ts';
import { unpriced } from './forecast.ts';

const cannotHold = (model: string): Phrase => ({
  en: `No price is known for ${model}, so a cap in money cannot hold it. Enter its price in the agent’s model settings, or set a cap in tokens as well.`,
  zh: `${model} 的价格未知，因此金额上限对它不起作用。请在智能体的模型设置中填写价格，或同时设置 token 上限。`,
});

/** Whether any of the caps in money lacks one in tokens beside it. */
const isOnlyInMoney = (caps: Cap[]): boolean =>
  caps.some(
    ({ scope, of }) => !caps.some((it) => it.unit === 'tokens' && it.scope === scope && it.of === of),
  );

export const usageHandlers: Handlers<typeof usageApi, RunsContext> = {
  'usage.report': (host, { by, ...filter }) => reportUsage(host.db, by, filter),
  'usage.csv': (host, filter) => usageCsv(host.db, filter),

  async 'budget.state'(host, { task = null, profile }) {
    const card = task === null ? undefined : readTask(host.board, task);
    const named = card ? [card.assignee, card.reviewer] : [profile ?? host.profiles.names()].flat();
    const agents = host.profiles.names().filter((name) => named.includes(name));
    const inMoney = agents.filter((name) => isOnlyInMoney(capsOver(host, [name], task)));
    return { caps: capsOver(host, agents, task), warnings: (await unpriced(host, inMoney)).map(cannotHold) };
  },
};
