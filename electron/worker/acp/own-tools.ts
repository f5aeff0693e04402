// An agent's own tools, in the terms of Troupe's: a command is `terminal`, an edit is `write_file` or `patch`. So the
// gates, the transcript and handoffs treat both alike.
import { randomUUID } from 'node:crypto';
import type * as acp from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { RequestedCall, ToolResult } from '#shared/session.ts';
import { quote } from '#shared/text.ts';
import { type Todo, todoTools } from '#shared/tools/todo.ts';
import { clipMiddle } from '../tools/clip.ts';
import { diffDisplay } from '../tools/diff.ts';
import { SERVER_NAME } from './tool-server.ts';

const RESULT_CHARACTERS = 30_000;
const LONGEST_NAME = 60;

/** All that the agent has said of one call. */
export interface Described {
  /** Its tool's name, or else its first title. */
  name: string;
  title: string;
  kind: acp.ToolKind;
  input: Record<string, unknown>;
  paths: string[];
  diffs: acp.Diff[];
  output: string;
  exitCode?: number | null;
  isMcp: boolean;
}

export interface OwnCall extends RequestedCall {
  /** What a yes would be about: a command or a path. */
  target: string;
}

const maybe = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> =>
  schema.optional().catch(undefined);
const record = z.record(z.string(), z.unknown()).catch({});

/** Codex's additions. */
const extras = z.object({
  is_mcp_tool_call: maybe(z.boolean()),
  terminal_output_delta: maybe(z.object({ data: z.string() })),
  terminal_exit: maybe(z.object({ exit_code: z.number().nullable() })),
});
/** OpenCode's. */
const rawExit = z.object({ metadata: z.object({ exit: z.number() }) });
const rawText = z.object({ output: z.string() });

function outputIn({ content, rawOutput }: acp.ToolCallUpdate): string {
  const whole = typeof rawOutput === 'string' ? rawOutput : rawText.safeParse(rawOutput).data?.output;
  if (whole !== undefined) return whole;
  return (content ?? [])
    .flatMap((it) => (it.type === 'content' && it.content.type === 'text' ? it.content.text : []))
    .join('\n');
}

export function withUpdate(known: Described | undefined, update: acp.ToolCallUpdate): Described {
  const { _meta: meta } = update;
  const more = extras.parse(meta ?? {});
  const diffs = (update.content ?? []).filter((it) => it.type === 'diff');
  return {
    name: known?.name ?? update.name ?? update.title ?? 'tool',
    title: update.title ?? known?.title ?? '',
    // A second request about one call may give it the kind `other`.
    kind: (update.kind === 'other' ? known?.kind : update.kind) ?? known?.kind ?? 'other',
    input: { ...known?.input, ...record.parse(update.rawInput) },
    paths: update.locations?.length ? update.locations.map(({ path }) => path) : (known?.paths ?? []),
    diffs: diffs.length > 0 ? diffs : (known?.diffs ?? []),
    output: clipMiddle(
      outputIn(update) || `${known?.output ?? ''}${more.terminal_output_delta?.data ?? ''}`,
      RESULT_CHARACTERS,
    ),
    exitCode: more.terminal_exit?.exit_code ?? rawExit.safeParse(update.rawOutput).data?.metadata.exit,
    isMcp: more.is_mcp_tool_call ?? known?.isMcp ?? false,
  };
}

/** Whether it brings more of a running command's output. Before a call starts, its content only describes it. */
export const isProgress = ({ status, _meta: meta }: acp.ToolCallUpdate): boolean =>
  status === 'in_progress' || extras.parse(meta ?? {}).terminal_output_delta !== undefined;

/** Whether it is the agent's account of a call to one of these, which Troupe stores and judges when that arrives. */
export function isTroupesTool({ name, kind, input, isMcp }: Described, tools: string[]): boolean {
  if (isMcp) return input.server === SERVER_NAME;
  const spellings = (tool: string): string[] => [`mcp__${SERVER_NAME}__${tool}`, `${SERVER_NAME}_${tool}`];
  return kind === 'other' && tools.flatMap(spellings).includes(name);
}

/** OpenCode's plan comes as a call. */
export const planIn = ({ name, input }: Described): Todo[] | undefined =>
  name === 'todowrite' ? todoTools.todo.parameters.safeParse(input).data?.todos : undefined;

/** One line for a shell. A program with no arguments may be such a line already. */
export function commandLine([program = '', ...args]: string[]): string {
  const [flag = '', script] = args;
  if (args.length === 2 && script && /(^|\/)(ba|z)?sh$/.test(program) && /^-l?c$/.test(flag)) return script;
  const word = (text: string): string => (/^[\w./=:@+-]+$/.test(text) ? text : quote(text));
  return args.length === 0 ? program : [program, ...args].map(word).join(' ');
}

const READING: acp.ToolKind[] = ['read', 'search', 'think', 'fetch'];

/** One call for each file of an edit, and otherwise one. */
export function ownCallsOf(described: Described, runtime: string, workspace: string): OwnCall[] {
  const { name, title, kind, input, paths, diffs, isMcp } = described;
  const text = (...keys: string[]): string | undefined =>
    keys.map((key) => input[key]).find((value) => typeof value === 'string');
  const reads = READING.includes(kind);
  const call = (tool: string, target: string, args: object): OwnCall => ({
    id: `call_${randomUUID().slice(0, 8)}`,
    name: tool,
    arguments: JSON.stringify(args),
    own: { reads },
    target: `${reads ? 'read' : 'write'} ${target}`,
  });
  const shell = (command: string): OwnCall[] => [
    call('terminal', command, { command, workdir: text('workdir', 'cwd') ?? workspace }),
  ];
  const edit = (path: string, before: string | null | undefined, after: string, all?: unknown): OwnCall =>
    before
      ? call('patch', path, { path, old_string: before, new_string: after, replace_all: all })
      : call('write_file', path, { path, content: after });

  const command = text('command') ?? commandLine(z.array(z.string()).catch([]).parse(input.command));
  if (command && kind !== 'other' && !isMcp) return shell(command);
  const named = text('file_path', 'filePath', 'filepath', 'path');
  const [path] = named ? [named] : paths;
  if (kind === 'edit') {
    const written = text('content', 'new_string', 'newString');
    if (named && written !== undefined)
      return [edit(named, text('old_string', 'oldString'), written, input.replace_all ?? input.replaceAll)];
    if (diffs.length > 0) return diffs.map((diff) => edit(diff.path, diff.oldText, diff.newText));
    if (path)
      return (named ? [named] : paths).map((each) => ({
        ...edit(each, null, ''),
        own: { reads, isPartial: true },
      }));
  }
  if (kind === 'delete' && path) return shell(commandLine(['rm', '-r', '--', ...(named ? [named] : paths)]));
  if (kind === 'read' && path) return [call('read_file', path, { path })];
  if (kind === 'search')
    return [call('search_files', path ?? '.', { pattern: text('pattern', 'query') || name, path })];
  const tool = `${runtime}_${name.replaceAll(/[^\w-]+/g, '_')}`.slice(0, LONGEST_NAME);
  // A yes has to be about something, and an agent need not give its input.
  const args = Object.keys(input).length > 0 ? input : { title };
  return [call(tool, `${tool} ${JSON.stringify(args)}`, args)];
}

const editArgs = z.object({
  path: z.string(),
  content: z.string().optional(),
  old_string: z.string().default(''),
  new_string: z.string().default(''),
});

export async function resultOf(call: OwnCall, described: Described, hasFailed: boolean): Promise<ToolResult> {
  const { output, diffs, exitCode = hasFailed ? null : 0 } = described;
  const isError = hasFailed || exitCode !== 0;
  const result = { text: output.trimEnd() || '[No output]', ...(isError && { isError }) };
  if (call.name === 'terminal') return { ...result, display: { kind: 'command', exitCode } };
  if (isError || call.own?.isPartial || (call.name !== 'patch' && call.name !== 'write_file')) return result;
  const { path, content, old_string: before, new_string: after } = editArgs.parse(JSON.parse(call.arguments));
  const [diff, another] = diffs.filter((it) => it.path === path);
  const [from, to] = diff && !another ? [diff.oldText ?? '', diff.newText] : [before, content ?? after];
  return { ...result, display: await diffDisplay(path, from, to) };
}
