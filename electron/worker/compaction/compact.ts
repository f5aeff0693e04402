// Keeps a conversation inside the model's context window. A call lives in its turn with its result, so no cut parts them.
import type { Prefix } from '#shared/channel.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Cut, Message, Reply } from '#shared/session.ts';
import { messageTokens, requestTokens } from '../models/estimate.ts';
import { type Model, ModelError, type ReplyOptions } from '../models/model.ts';
import { type Context, contextOf, shown, sizeOf, tokensOf } from './context.ts';
import { summaryRequest } from './summary.ts';

/** Shares of the window. */
const COMPACT_AT = 0.8;
const SUMMARY_INPUT = 0.6;
/** Shares of what the prefix leaves of the window. */
const RECENT = 0.25;
const LARGEST_KEPT = 0.4;
const WORTH_A_CALL = 0.1;

const MAX_OVERFLOWS = 4;

export interface Compactor extends ReplyOptions {
  prefix: Prefix;
  model: Model;
  /** From the settings. */
  contextLength: number | null;
  storeSummary(reply: Reply, cut: Cut): Promise<Message>;
}

/** The oldest turns, which a summary is to replace. A message that has not been answered yet is never one of them. */
function olderTurns({ turns }: Context, room: number): Message[] {
  const last = turns.at(-1);
  if (!last) return [];
  // Nothing is given up for a message that would not fit anyway.
  if (last.role === 'user' && messageTokens(last) > room) return [];
  if (last.role === 'assistant' && messageTokens(last) > room * LARGEST_KEPT) return turns;
  let kept = 0;
  const cut = turns.findLastIndex((turn) => (kept += messageTokens(turn)) > room * RECENT && turn !== last);
  return turns.slice(0, cut + 1);
}

/** Adds summaries to `history` until they cover `older`; a long stretch takes more than one call. */
async function summarise(
  compactor: Compactor,
  history: Message[],
  older: Message[],
  window: number,
): Promise<void> {
  const { prefix, model, signal, budget } = compactor;
  for (let left = older; left.length > 0;) {
    const { brief, summary, turns } = contextOf(history);
    const keepsBrief = brief !== undefined && brief !== left[0];
    const known = { brief: keepsBrief ? brief.text : undefined, earlier: summary?.text };
    const { request, taken, leastOutput } = summaryRequest(
      left,
      known,
      window * SUMMARY_INPUT,
      roomIn(compactor, window) * RECENT,
    );
    const reply = await model.reply(request, {
      signal,
      budget,
      size: { input: requestTokens(request), leastOutput },
      // A summary is not the agent speaking, so it does not stream into the chat.
      onProgress: (progress) => progress.kind === 'retry' && compactor.onProgress(progress),
    });
    if (!reply.text.trim()) {
      if (reply.usage) await budget.abandon(reply.usage);
      throw new Refusal(
        `${reply.model} gave an empty summary of the conversation; try again, or choose another model.`,
        `${reply.model} 给出的对话摘要是空的，请重试或换一个模型。`,
      );
    }
    const through = Math.max(left[taken - 1]?.id ?? 0, summary?.compaction?.through ?? 0);
    const kept = [...(keepsBrief ? [brief] : []), ...turns.filter(({ id }) => id > through)];
    const said: Message = { role: 'user', origin: 'runtime', text: reply.text, id: 0, createdAt: 0 };
    const contextTokens = requestTokens({ prefix, messages: [...kept, said] });
    history.push(await compactor.storeSummary(reply, { through, keepsBrief, contextTokens }));
    left = left.slice(taken);
  }
}

function knownWindow({ contextLength }: Compactor, history: Message[]): number {
  const last = history.findLast((message) => message.role === 'assistant');
  return Math.min(contextLength ?? Infinity, last?.usage?.contextWindow ?? Infinity);
}

const roomIn = ({ prefix }: Compactor, window: number): number =>
  window - requestTokens({ prefix, messages: [] });

/** The model's next reply. The history is compacted when it nears the window, and when the model says it is past it. */
export async function replyWithinWindow(compactor: Compactor, history: Message[]): Promise<Reply> {
  const { prefix, model } = compactor;
  let window = knownWindow(compactor, history);
  let overflow: ModelError | undefined;
  for (let overflows = 0; ; overflows++) {
    const context = contextOf(history);
    const room = roomIn(compactor, window);
    const older = olderTurns(context, room);
    // Only a first message that can never be sent again is given up, or the conversation would be stuck for good.
    const { brief } = context;
    if (overflow && brief && context.turns.length > 0 && messageTokens(brief) > room * COMPACT_AT)
      older.unshift(brief);
    if (overflow && (older.length === 0 || room <= 0 || overflows > MAX_OVERFLOWS)) throw overflow;
    const isNearlyFull = sizeOf(prefix, context) > window * COMPACT_AT && room > 0;
    try {
      if (overflow || (isNearlyFull && tokensOf(older) > room * WORTH_A_CALL)) {
        await summarise(compactor, history, older, window);
      }
      const sent = contextOf(history);
      const size = { input: sizeOf(prefix, sent) };
      return await model.reply({ prefix, messages: shown(sent) }, { ...compactor, size });
    } catch (error) {
      if (!(error instanceof ModelError) || error.failure.kind !== 'overflow') throw error;
      // What was refused is an upper bound, in the same estimate that the cut is made with.
      const refused = requestTokens({ prefix, messages: shown(contextOf(history)) });
      window = Math.min(overflow ? window / 2 : window, error.failure.contextWindow ?? Infinity, refused);
      overflow = error;
    }
  }
}

/** For a person's request: everything but the brief and the last turn is summarised, however much room is left. */
export function compactNow(compactor: Compactor, history: Message[]): Promise<void> {
  const context = contextOf(history);
  const known = knownWindow(compactor, history);
  // With no window known, the size that has worked so far stands in, with room to summarise it in one call.
  const window = known < Infinity ? known : (2 * sizeOf(compactor.prefix, context)) / SUMMARY_INPUT;
  return summarise(compactor, history, context.turns.slice(0, -1), window);
}
