// Takes old tool output out of a long context, in the worker's copy of the history. A change to an earlier message
// costs the provider's cache from there on, so it is done seldom, and for much at once.
import type { Clearing } from '#shared/channel.ts';
import { type Message, type Reply, resultId, type ToolCall } from '#shared/session.ts';
import { contentTokens, messageTokens, requestTokens } from '../models/estimate.ts';
import { withoutSignatures } from '../models/repairs.ts';
import { type Compactor, replyWithinWindow } from './compact.ts';
import { contextOf, shown, sizeOf, tokensOf } from './context.ts';

const CLEAR_FROM_TOKENS = 60_000;
/** The share of the context that must go. What is then cached anew is never more than what has left. */
const WORTH_THE_CACHE = 0.5;
/** The latest steps keep their output: this many, and more while they fit in so many tokens. */
const RECENT_STEPS = 3;
const RECENT_TOKENS = 8000;
/** A shorter result would make little room for the line that replaces it. */
const SHORT_RESULT_TOKENS = 200;

const isStep = ({ role }: Message): boolean => role === 'assistant';

function withoutOutput(call: ToolCall, id: string, { reader, staying }: Clearing): ToolCall {
  const { name, result, startedAt } = call;
  if (!result || staying.includes(name) || contentTokens(result) < SHORT_RESULT_TOKENS) return call;
  // A call that was refused may hold the person's reason.
  if (result.isError && startedAt === null) return call;
  const text = `[Old output, left out. ${reader.name} with id "${id}" shows it again.]`;
  return { ...call, result: { text, isError: result.isError } };
}

/** `messages` with the output of all but the last `spared` steps left out. */
function cleared(messages: Message[], spared: number, clearing: Clearing): Message[] {
  const firstSpared = messages.filter(isStep).at(-spared)?.id ?? 0;
  // Signatures and the provider's counts were of a context that is no longer there.
  return messages.map(withoutSignatures).map((message) => {
    if (message.role === 'user') return message;
    const calls = message.calls.map((call, position) =>
      message.id < firstSpared ? withoutOutput(call, resultId(message.id, position), clearing) : call,
    );
    return { ...message, calls, usage: message.usage && { ...message.usage, inputTokens: 0 } };
  });
}

const sparedBy = (message?: Message): number | undefined =>
  message?.role === 'assistant' ? message.spared : undefined;

/** A stored history as its last request showed it, so that a resumed run meets the same cache. */
export function asLastCleared(history: Message[], clearing: Clearing): Message[] {
  const at = history.findLastIndex(sparedBy);
  const spared = sparedBy(history[at]);
  return spared ? [...cleared(history.slice(0, at), spared, clearing), ...history.slice(at)] : [...history];
}

/** How many steps are to keep their output, if it is time for the rest to leave. */
function dueToSpare({ prefix }: Compactor, history: Message[], clearing: Clearing): number | undefined {
  const context = contextOf(history);
  if (sizeOf(prefix, context) < CLEAR_FROM_TOKENS) return undefined;
  const messages = shown(context);
  let tokens = 0;
  const latestFirst = messages.filter(isStep).reverse();
  const fitting = latestFirst.filter((step) => (tokens += messageTokens(step)) <= RECENT_TOKENS).length;
  const spared = Math.max(RECENT_STEPS, fitting);
  const freed = tokensOf(messages) - tokensOf(cleared(messages, spared, clearing));
  return freed >= requestTokens({ prefix, messages }) * WORTH_THE_CACHE ? spared : undefined;
}

/** The model's next reply, after old output has left `history` if that is due. The reply records that it has. */
export async function replyWithoutOldOutput(
  compactor: Compactor,
  history: Message[],
  clearing: Clearing,
): Promise<Reply> {
  const spared = dueToSpare(compactor, history, clearing);
  if (!spared && !history.some(sparedBy)) return replyWithinWindow(compactor, history);
  if (spared) history.splice(0, history.length, ...cleared(history, spared, clearing));
  // It comes first, since a provider's limit on tools cuts off the last.
  const prefix = { ...compactor.prefix, tools: [clearing.reader, ...compactor.prefix.tools] };
  return { ...(await replyWithinWindow({ ...compactor, prefix }, history)), spared };
}
