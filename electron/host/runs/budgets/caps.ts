// Which caps lie over some work, how much of each is gone, and how work that meets one waits in the Inbox.
import { hash } from 'node:crypto';
import { parkOn } from '#host/runs/ask.ts';
import type { RunsContext } from '#host/runs/context.ts';
import type { Run } from '#host/runs/run.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { openBudgetItems } from '#host/state/inbox/items.ts';
import { type CapScope, spentUnder, topUpsOf } from '#host/state/usage/caps.ts';
import { type Cap, DEFAULT_DAILY_CAPS, formatAmount, NO_CAP, type Unit, UNITS } from '#shared/budget.ts';
import type { RunEnd } from '#shared/channel.ts';
import { dayOf } from '#shared/days.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { Settings } from '#shared/settings.ts';

function limitsOf(
  { board, profiles }: RunsContext,
  { scope, of }: CapScope,
): Record<Unit, number | typeof NO_CAP | undefined> {
  const budgetOf = (name: string | null): Settings['budget'] =>
    name !== null && profiles.has(name) ? profiles.settings(name).budget : {};
  if (scope !== 'task') {
    const { daily_tokens: tokens, daily_cost: cost } = budgetOf(scope === 'team' ? DEFAULT_PROFILE : of);
    return { tokens, cost };
  }
  const card = readTask(board, of);
  const usual = { ...budgetOf(DEFAULT_PROFILE), ...budgetOf(card.assignee) };
  return { tokens: card.maxTokens ?? usual.task_tokens, cost: card.maxCost ?? usual.task_cost };
}

export function capsOf(host: RunsContext, { scope, of, day }: CapScope): Cap[] {
  const under = { scope, of, day };
  const limits = limitsOf(host, under);
  let sums: ReturnType<typeof spentUnder> | undefined;
  return UNITS.flatMap((unit) => {
    const limit = limits[unit] ?? (scope === 'team' ? DEFAULT_DAILY_CAPS[unit] : NO_CAP);
    if (limit === NO_CAP) return [];
    sums ??= spentUnder(host.db, under);
    const unpriced = unit === 'tokens' && limits.tokens === undefined;
    const cap: Cap = {
      ...under,
      unit,
      ...(unpriced && { unpriced }),
      limit,
      spent: sums[unpriced ? 'unpriced' : unit],
    };
    return { ...cap, limit: limit + topUpsOf(host.db, cap) };
  });
}

/** A card, the card that created it, and so on up. */
function lineageOf(host: RunsContext, task: string | null): string[] {
  return task === null ? [] : [task, ...lineageOf(host, readTask(host.board, task).creator)];
}

/** The home's own daily cap is the team's, so the agent `default` has no other. */
export function capsOver(host: RunsContext, profiles: string[], task: string | null): Cap[] {
  const day = dayOf();
  const scopes: CapScope[] = [
    ...lineageOf(host, task).map((of) => ({ scope: 'task' as const, of, day: null })),
    ...profiles.filter((of) => of !== DEFAULT_PROFILE).map((of) => ({ scope: 'agent' as const, of, day })),
    { scope: 'team', of: '', day },
  ];
  return scopes.flatMap((scope) => capsOf(host, scope));
}

const TOP_UP = { en: 'Top it up to go on.', zh: '追加预算即可继续。' };
const TOP_UP_OR_PRICE = {
  en: 'Top it up, or enter the model’s price in the agent’s settings, to go on.',
  zh: '追加预算，或在智能体设置中填写模型价格，即可继续。',
};
const RAISE_TO_ASK = { en: 'Raise it, and ask again.', zh: '请提高预算后再提问。' };
const RAISE = { en: 'Raise it to have the chat summarised.', zh: '提高预算后才能压缩对话。' };

export function describeCap(
  { scope, of, unit, unpriced, limit, spent }: Cap,
  wayOut: Phrase = unpriced ? TOP_UP_OR_PRICE : TOP_UP,
): Phrase {
  const [used, all] = [formatAmount(unit, spent), formatAmount(unit, limit)];
  const whose = {
    task: { en: `The budget of task ${of}`, zh: `任务 ${of} 的预算` },
    agent: { en: `Today’s budget of ${of}`, zh: `${of} 今天的预算` },
    team: unpriced
      ? {
          en: 'Today’s budget of the team for models with no known price',
          zh: '团队今天用于价格未知模型的预算',
        }
      : { en: 'Today’s budget of the team', zh: '团队今天的预算' },
  }[scope];
  const tokens = unit === 'tokens' ? ' tokens' : '';
  return {
    en: `${whose.en} has no room for another model call: ${used} of ${all}${tokens} spent. ${wayOut.en}`,
    zh: `${whose.zh}已不够再调用一次模型：${all}${tokens} 中已用 ${used}。${wayOut.zh}`,
  };
}

/** Changes when the agent is given another model, or a price for one. */
export function modelsFingerprint({ profiles }: RunsContext, profile: string | null): string {
  if (profile === null || !profiles.has(profile)) return '';
  const { model, fallback_providers: fallbacks, delegation } = profiles.settings(profile);
  const models = [model, ...fallbacks].map((it) => [it.provider, it.default, it.price]);
  return hash('sha256', JSON.stringify([models, delegation.model]));
}

export function parkAtCap(host: RunsContext, run: Run, cap: Cap, wayOut?: Phrase): RunEnd {
  // The person who asked for a summary is there to be told, and the chat has nothing to go on with.
  if (run.owner.compacts) return { kind: 'failed', reason: describeCap(cap, RAISE) };
  if (run.owner.readOnly) return { kind: 'failed', reason: describeCap(cap, RAISE_TO_ASK) };
  const phrase = describeCap(cap, wayOut);
  const models = cap.unpriced && modelsFingerprint(host, run.conversation.profile);
  return parkOn(host.board, run, { kind: 'budget', message: phrase.en, detail: { phrase, cap, models } });
}

/** A daily cap that work is already waiting on. No more of this agent's tasks start, only to meet it too. */
export const spentDailyCap = (
  { board }: RunsContext,
  profile: string,
  isEstimated = false,
): Cap | undefined =>
  openBudgetItems(board)
    // Another agent's model may have a price.
    .filter((item) => !item.detail.cap.unpriced || item.profile === profile)
    .map(({ detail }) => detail.cap)
    .find((cap) => (cap.scope === 'team' ? !isEstimated : cap.scope === 'agent' && cap.of === profile));
