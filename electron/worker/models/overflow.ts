// Servers agree on no code for "too long", so their wordings are listed here. Only errors are matched.
import type { Complaint } from './complaint.ts';

const OVERFLOW =
  /context[_ ]length[_ ]exceeded|exceed_context_size|context size|maximum (context|prompt|allowed input) length|(prompt|input) (is )?too long|reduce the length of the messages|context window exceeds|context length of only|(greater|longer) than the (model's )?context length|>= n_ctx|exceeds? (the )?context (window|limit|length)|exceeds the maximum number of tokens|exceeded model token limit|range of input length|prompt exceeds max length|request[_ ]too[_ ]large/i;

/** A request that is larger than the account's tokens for a whole minute can never be sent, so that limit counts too. */
const WINDOW =
  /(?:maximum (?:context|prompt) length is|too large for model with|model's context length \(|context length of only|available context size \(|tokens allowed \(|model token limit:|context limit: \d+ \+ \d+ >|tokens >|n_ctx ?[(:]|\(TPM\): Limit|input length should be \[1,) ?(\d+)/i;

const INPUT = /(\d+) (?:in the messages|of text input|input tokens)|context limit: (\d+) \+/i;

export const isOverflow = ({ status, text }: Complaint): boolean => status === 413 || OVERFLOW.test(text);

/** The context window that the server says it has, which may be less than the model's. */
export function servedWindow({ text }: Complaint): number | undefined {
  return Number(WINDOW.exec(text)?.[1]) || undefined;
}

/** How many tokens the server says are left for the reply; null when it does not say. */
export function roomForOutput(complaint: Complaint): number | null {
  const window = servedWindow(complaint);
  const input = INPUT.exec(complaint.text);
  return window && input ? window - Number(input[1] ?? input[2]) : null;
}
