// Why a reply ended, in every vendor's words. Only a reason that is known to mean success counts as one.
import { WireFault } from './wire.ts';

const WHOLE =
  /^(stop|stop_sequence|end|end_turn|eos|eos_token|normal|completed?|tool_calls?|tool_use|function_call)$/i;
const CUT_OFF = /^(length|model_length|max_(output_)?tokens|model_context_window_exceeded)$/i;
const FILTERED = /content.?filter|refusal|sensitive|safety|recitation|blocklist|prohibited|spii|guardrail/i;

/** Whether the reply reached its output limit. Throws when what came is no answer. */
export function isCutOff(reason: string): boolean {
  if (WHOLE.test(reason)) return false;
  if (CUT_OFF.test(reason)) return true;
  throw new WireFault(FILTERED.test(reason) ? 'filtered' : 'unfinished', reason);
}
