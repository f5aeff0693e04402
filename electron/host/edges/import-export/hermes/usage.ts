// What conversations spent. Hermes keeps one total for each, which is shared evenly among its calls, on its first day.
import { findTask } from '#host/state/board/tasks.ts';
import type { Board } from '#host/state/databases/board.ts';
import { hasCallAt, recordCall } from '#host/state/usage/ledger.ts';
import type { Usage } from '#shared/model.ts';
import { inSlices } from '../slices.ts';
import type { Found } from './conversations.ts';
import { type AgentShare, bring, count } from './plan.ts';
import type { Row } from './snapshot.ts';

/** Bounds the rows made from a damaged call count. The totals stay right. */
const MOST_CALLS = 100_000;

const amountOf = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0);

function totalOf(row: Row): Usage {
  const cachedTokens = amountOf(row.cache_read_tokens);
  const cost = amountOf(row.actual_cost_usd) || amountOf(row.estimated_cost_usd);
  return {
    // Hermes counts what went through the cache apart from the rest.
    inputTokens: amountOf(row.input_tokens) + cachedTokens + amountOf(row.cache_write_tokens),
    cachedTokens,
    outputTokens: amountOf(row.output_tokens),
    cost: cost || (row.cost_status === 'included' ? 0 : null),
    contextWindow: null,
  };
}

const hasSpent = (row: Row): boolean => totalOf(row).inputTokens + totalOf(row).outputTokens > 0;

function record(board: Board, profile: string, { row, task, provider, model, createdAt }: Found): void {
  const total = totalOf(row);
  const calls = Math.min(Math.ceil(amountOf(row.api_call_count)) || 1, MOST_CALLS);
  const spender = { profile, task: task && findTask(board, task) ? task : null };
  for (let call = 0; call < calls; call += 1) {
    const part = (tokens: number): number => Math.floor((tokens + call) / calls);
    const usage = {
      ...total,
      inputTokens: part(total.inputTokens),
      cachedTokens: part(total.cachedTokens),
      outputTokens: part(total.outputTokens),
      cost: total.cost && total.cost / calls,
    };
    recordCall(board.db, spender, { provider, model, usage }, createdAt);
  }
}

function* store(board: Board, profile: string, sessions: Found[]): Generator<void> {
  // An import that was cut short may have stored some before it could note them.
  for (const found of sessions.filter((it) => !hasCallAt(board.db, profile, it.createdAt))) {
    record(board, profile, found);
    yield;
  }
}

export function planUsage(agent: AgentShare, sessions: Found[]): void {
  const { host, lastSteps } = agent.plan;
  const keyOf = ({ id }: Found): string => `usage:${id}`;
  const fresh = sessions.filter((it) => hasSpent(it.row) && !agent.taken.has(keyOf(it)));
  count(agent, 'usage', fresh.length);
  const work = (): Promise<void> => inSlices(host, host.db, store(host.board, agent.name, fresh));
  bring(agent, fresh.map(keyOf), work, lastSteps);
}
