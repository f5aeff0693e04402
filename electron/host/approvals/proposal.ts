// What a tool call would do, and what that risks.
import { stringify } from 'yaml';
import { pathsOn } from '#backends/shell/paths.ts';
import type { Action } from '#shared/approvals.ts';
import type { ShellState } from '#shared/backend.ts';
import { machineName } from '#shared/backends.ts';
import type { ArgsOf } from '#shared/tools/declare.ts';
import type { terminalTools } from '#shared/tools/terminal.ts';
import { findMcpTool } from '../mcp/tools.ts';
import { listProcesses } from '../processes/processes.ts';
import { readValue } from '../sessions/sessions.ts';
import type { CallContext } from '../tools/host-tool.ts';
import type { Deed } from './classify/index.ts';
import type { Access } from './classify/places.ts';
import { type Judgement, locate } from './classify/scope.ts';
import { settingOf } from './setting.ts';

export interface Proposal extends Judgement {
  action: Action & { command: string };
}

type Args<Name extends keyof typeof terminalTools> = ArgsOf<(typeof terminalTools)[Name]>;

const FILE_TOOLS = new Map<string, Access>([
  ['read_file', 'read'],
  ['search_files', 'read'],
  ['write_file', 'write'],
  ['patch', 'write'],
]);

interface Start {
  shell: ShellState | null;
  workdir?: string;
}

export async function propose(
  { host, run }: CallContext,
  tool: string,
  deed: Deed,
  { shell, workdir }: Start = { shell: readValue(run.conversation, 'shell') },
): Promise<Proposal> {
  const { classify } = await import('./classify/index.ts');
  const { settings } = run.site;
  const setting = settingOf(host, run, shell);
  const absolute = (path: string): string => locate(setting, pathsOn(settings.backend)(path));
  if (workdir) setting.cwd = setting.ground.followLinks(absolute(workdir));
  const backend = machineName(settings);

  if (deed.kind === 'file') {
    const path = absolute(deed.path);
    return { ...classify(setting, { ...deed, path }), action: { tool, command: path, backend } };
  }
  const command = deed.kind === 'code' ? deed.code : (deed.input ?? deed.command);
  const directory = setting.cwd.replace(/^\/~/, '~');
  return { ...classify(setting, deed), action: { tool, command, directory, backend } };
}

/** Input is judged as its process would read it. What the process itself risks was settled when it started. */
async function proposeInput(
  context: CallContext,
  { action, id, data }: Args<'process'>,
): Promise<Proposal | undefined> {
  if (action !== 'write' || !data) return undefined;
  const { session } = context.run.conversation;
  const { command = 'sh' } =
    listProcesses(context.host).find((it) => it.id === id && it.session === session) ?? {};
  const before = await propose(context, 'process', { kind: 'command', command });
  const after = await propose(context, 'process', { kind: 'command', command, input: data });
  const settled = new Set(before.findings.map((finding) => JSON.stringify(finding)));
  return { ...after, findings: after.findings.filter((finding) => !settled.has(JSON.stringify(finding))) };
}

/** Nothing for a tool that neither touches the backend nor belongs to an MCP server. */
export async function proposalOf(
  context: CallContext,
  tool: string,
  args: unknown,
): Promise<Proposal | undefined> {
  const { host, run } = context;
  if (tool === 'terminal') {
    const { command, workdir } = args as Args<'terminal'>;
    return propose(
      context,
      tool,
      { kind: 'command', command },
      { shell: readValue(run.conversation, 'shell'), workdir },
    );
  }
  if (tool === 'execute_code')
    return propose(context, tool, { kind: 'code', code: (args as Args<'execute_code'>).code });
  if (tool === 'process') return proposeInput(context, args as Args<'process'>);
  const access = FILE_TOOLS.get(tool);
  if (access)
    return propose(context, tool, {
      kind: 'file',
      tool,
      access,
      path: (args as { path?: string }).path ?? '.',
    });

  const mcp = findMcpTool(host.profiles, run.conversation.profile, tool);
  if (!mcp) return undefined;
  const listed = Object.keys(args ?? {}).length > 0 ? stringify(args, { lineWidth: 0 }) : '';
  return {
    action: { tool, command: `${mcp.server}: ${mcp.name}\n${listed}`.trim() },
    findings: mcp.readOnly ? [] : [{ risk: 'mcp', step: tool }],
    steps: [tool],
  };
}
