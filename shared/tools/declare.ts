import type { z } from 'zod';

/** `work` and `review` are the two roles of a task's run. */
export type RunKind = 'chat' | 'work' | 'review' | 'subagent';

export const TASK_RUNS: RunKind[] = ['work', 'review'];
export const NO_SUBAGENT: RunKind[] = ['chat', ...TASK_RUNS];
export const EVERY_RUN: RunKind[] = [...NO_SUBAGENT, 'subagent'];

/** What a call would do. Approvals judge this, whichever tool it comes from. */
export type Action =
  | { kind: 'command'; command: string; workdir?: string; unsandboxed?: boolean; reason?: string }
  /** A task whose agent is to be given a folder, as `dir:`, `shared:` or `worktree:` and a path. */
  | { kind: 'workspace'; workspace: string; assignee: string }
  /** Text for the stdin of a background process. */
  | { kind: 'input'; process: string | undefined; input: string }
  | { kind: 'code'; code: string }
  | { kind: 'file'; access: 'read' | 'write'; path: string }
  | { kind: 'mcp'; server: string; tool: string; args: unknown; readOnly: boolean };

/** The `action` of a tool whose calls the approval gate has no need to judge. */
export const noAction = (): undefined => undefined;

/** The `listedFor` of a tool that makes work, which a reviewer seldom does. */
export const exceptReviews = (kind: RunKind): boolean => kind !== 'review';

/**
 * - `read` changes nothing, so calls in one batch may overlap.
 * - `write` runs alone, and in the host takes effect once however often it is resumed.
 * - `end` is a write that may end a task's run.
 */
export type ToolEffect = 'read' | 'write' | 'end';

/** All that admission, approvals and the other gates know of a tool. */
export interface ToolPolicy<Args = unknown, Effect extends ToolEffect = ToolEffect> {
  /** The switch in an agent's settings that gives it the tool. `task` is no switch. */
  toolset: string;
  effect: Effect;
  action(args: Args): Action | undefined;
  offeredTo: RunKind[];
  /** The runs that have it even while its toolset is switched off. */
  alwaysFor?: RunKind[];
  /** The lead of a goal in a project has it even while its toolset is switched off. */
  forLeads?: true;
  /** It is offered only while this toolset is switched off, and not in the chats of an agent with no tools at all. */
  inPlaceOf?: string;
  /** Whether a session's requests describe it, given what the session is first asked. Any other may still call it. */
  listedFor?(this: void, kind: RunKind, opening: string): boolean;
  /** It needs the agent's backend to be ready. */
  usesBackend?: true;
  /** Its calls are listed for an agent that takes the task over. */
  inHandoff?: true;
  /** Its calls stay out of the history's search index. */
  unindexed?: true;
  /** Its results are instructions or the person's words, so they stay when old output leaves a long context. */
  staysInContext?: true;
  /** The text that a call puts in a file, which must hold no secret's mask. */
  writtenText?(args: Args): (string | undefined)[];
  /** Whether a call only waits, so that repeating it is no loop. */
  onlyWaits?(args: Args): boolean;
}

/** A tool's one declaration. The model's JSON Schema, validation and the implementation's types come from it. */
export interface ToolDeclaration<
  Parameters extends z.ZodType = z.ZodType,
  Effect extends ToolEffect = ToolEffect,
> extends ToolPolicy<z.output<Parameters>, Effect> {
  /** Short, because every byte is paid for on every call. */
  description: string;
  parameters: Parameters;
  /** A parameter that only a schedule's firing is told of. */
  onlyInFirings?: string;
  /** What a call is about, for its line in the app. */
  subject?(args: z.output<Parameters>): string;
}

export const tool = <Parameters extends z.ZodType, Effect extends ToolEffect>(
  declaration: ToolDeclaration<Parameters, Effect>,
): ToolDeclaration<Parameters, Effect> => declaration;

export type ArgsOf<Tool> = Tool extends ToolDeclaration<infer Parameters> ? z.output<Parameters> : never;
