// Another vendor's agent calls its model itself, so nothing can be reserved ahead. It is charged what it reports.
import type { ModelGate, RunsContext } from '#host/runs/context.ts';
import type { Run } from '#host/runs/run.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import { recordReport } from '#host/state/usage/ledger.ts';
import type { TurnUsage } from '#shared/acp.ts';
import type { Cap } from '#shared/budget.ts';
import type { Usage } from '#shared/model.ts';
import { capsOver, parkAtCap } from './caps.ts';
import { priced } from './prices.ts';
import { spenderOf } from './reserve.ts';

const APPROXIMATE = {
  en: 'That is approximate, since this agent reports what it has used only afterwards. Top it up to go on.',
  zh: '这是近似值，因为该智能体事后才报告用量。追加预算即可继续。',
};

interface Account {
  isEstimated: boolean;
  isUnpriced: boolean;
  /** The ledger's row of the turn in progress. */
  row: number | null;
}

const accounts = new WeakMap<Run, Account>();

function accountOf(host: RunsContext, run: Run): Account {
  const account = accounts.get(run) ?? {
    isEstimated: requireRuntime(host, run.conversation.profile).isEstimated ?? false,
    isUnpriced: false,
    row: null,
  };
  accounts.set(run, account);
  return account;
}

/** Later reports are another turn's. */
export function closeReport(host: RunsContext, run: Run): void {
  accountOf(host, run).row = null;
}

/** Enters what the turn has used so far, priced from the list where the agent gave no cost. */
export async function chargeReport(host: RunsContext, run: Run, report: TurnUsage): Promise<Usage> {
  const usage = await priced(report.usage, report);
  const account = accountOf(host, run);
  account.isUnpriced = usage.cost === null;
  const entry = { ...report, usage, estimated: account.isEstimated };
  account.row = recordReport(host.db, account.row, spenderOf(run), entry);
  host.emit({ type: 'usage.changed' });
  return usage;
}

export function reachedCap(host: RunsContext, run: Run): Cap | undefined {
  const { profile, task } = spenderOf(run);
  const { isEstimated, isUnpriced } = accountOf(host, run);
  return capsOver(host, [profile], task)
    .filter(({ scope, unpriced }) => !(isEstimated && scope === 'team') && (!unpriced || isUnpriced))
    .find(({ spent, limit }) => spent >= limit);
}

export const stopAtReportedCap: ModelGate = (host, run) => {
  const cap = run.models.length === 0 ? reachedCap(host, run) : undefined;
  return cap && parkAtCap(host, run, cap, APPROXIMATE);
};
