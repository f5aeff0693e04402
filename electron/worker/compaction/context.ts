// The part of a history that the model is shown: after a compaction, the brief, the summary and what came since.
import type { Prefix } from '#shared/channel.ts';
import type { Message, UserMessage } from '#shared/session.ts';
import { messageTokens, requestTokens } from '../models/estimate.ts';
import { withoutSignatures } from '../models/repairs.ts';

const PREAMBLE =
  'The earlier part of this conversation was replaced by this summary, to fit the context window. It is a record, not a new request.';

export interface Context {
  brief: Message | undefined;
  summary: UserMessage | undefined;
  turns: Message[];
}

const isSummary = (message: Message): message is UserMessage =>
  message.role === 'user' && 'compaction' in message;

export function contextOf(history: Message[]): Context {
  const summary = history.findLast(isSummary);
  const [first, ...rest] = history.filter((message) => !isSummary(message));
  if (!summary?.compaction) return { brief: first, summary, turns: rest };
  const { through, keepsBrief } = summary.compaction;
  const turns = rest
    .filter(({ id }) => id > through)
    // A signature vouches for everything before it, which is no longer there.
    .map((message) => (message.id < summary.id ? withoutSignatures(message) : message));
  return { brief: keepsBrief ? first : undefined, summary, turns };
}

export const shown = ({ brief, summary, turns }: Context): Message[] => [
  ...(brief ? [brief] : []),
  ...(summary ? [{ ...summary, text: `${PREAMBLE}\n\n${summary.text}` }] : []),
  ...turns,
];

export const tokensOf = (messages: Message[]): number =>
  messages.reduce((sum, message) => sum + messageTokens(message), 0);

/** The provider's last count of this context, and an estimate of what has been added since. */
export function sizeOf(prefix: Prefix, context: Context): number {
  const { summary, turns } = context;
  const at = turns.findLastIndex(
    (turn) => turn.role === 'assistant' && turn.usage && turn.id > (summary?.id ?? 0),
  );
  const counted = turns[at];
  const inputTokens = counted?.role === 'assistant' && counted.usage?.inputTokens;
  return inputTokens
    ? inputTokens + tokensOf(turns.slice(at))
    : requestTokens({ prefix, messages: shown(context) });
}
