import type { WriteResult } from '#host/base/storage/idempotency.ts';
import type { ToolSpec } from '#shared/channel.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import type { ArgsOf, ToolPolicy } from '#shared/tools/declare.ts';
import type { RunsContext } from './context.ts';
import type { Run, RunOwner } from './run.ts';

export interface CallContext<Context = RunsContext> {
  host: Context;
  /** Who is asking, known from the channel. */
  run: Run;
  /** Names this one call, however often it is resumed. */
  key: string;
}

/** `awaiting` parks the run on an inbox item; the same call is made again when the run goes on. */
export type Outcome = ToolResult | 'awaiting';

/** The implementations of some declared tools. A Refusal that one throws is its error result. */
export type HostTools<Declarations, Context = RunsContext> = {
  [Name in keyof Declarations]: (
    context: CallContext<Context>,
    args: ArgsOf<Declarations[Name]>,
  ) => Declarations[Name] extends { effect: 'read' } ? Outcome | Promise<Outcome> : WriteResult<Outcome>;
};

/**
 * What the person has still to set up for a tool, as a sentence; nothing when all is there. Until then the tool is
 * not offered, since a model wastes calls on one that cannot work.
 */
export type Need<Context = RunsContext> = (host: Context, profile: string) => Phrase | undefined;

/** A tool that an agent could be offered. */
export interface Tool<Context = RunsContext> extends ToolPolicy {
  name: string;
  spec: (owner: RunOwner) => ToolSpec;
  needs?: Need<Context>;
  /** The call that a call of this tool stands for. The gates see only that one. */
  passesOn?: (args: unknown) => { name: string; args: unknown };
  /** Without one, the worker runs the tool. */
  run?: (context: CallContext<Context>, args: unknown) => WriteResult<Outcome>;
}

/** Something that takes a while, with the status line that says so. */
export interface Pending {
  status: Phrase;
  load: () => Promise<void>;
}

export interface ToolSource<Context = RunsContext> {
  list: (host: Context, profile: string) => ReadonlyMap<string, Tool<Context>>;
  /** What has to be done before the list is whole. A new session waits for it. */
  pending?: (host: Context, profile: string) => Pending[];
}

/** Only a model reads it, so it is in English alone. */
export const refusalForModel = (text: string): Refusal => new Refusal(text, text);
