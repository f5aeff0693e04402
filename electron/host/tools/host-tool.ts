import { Refusal } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import type { ArgsOf } from '#shared/tools/declare.ts';
import type { Host } from '../host.ts';
import type { Run } from '../runs/run.ts';

export interface CallContext {
  host: Host;
  /** Who is asking, known from the channel. */
  run: Run;
  /** Names this one call, however often it is resumed. */
  key: string;
}

/** `awaiting` parks the run on an inbox item; the same call is made again when the run goes on. */
export type Outcome = ToolResult | 'awaiting';

/** The implementations of some declared tools. A Refusal that one throws is its error result. */
export type HostTools<Declarations> = {
  [Name in keyof Declarations]: (
    context: CallContext,
    args: ArgsOf<Declarations[Name]>,
  ) => Outcome | Promise<Outcome>;
};

/** Only a model reads it, so it is in English alone. */
export const refusalForModel = (text: string): Refusal => new Refusal(text, text);
