// From the action that a tool declares to what it risks, and to what a yes would be bound to.
import { stringify } from 'yaml';
import { pathsOn } from '#backends/shell/paths.ts';
import { listProcesses } from '#host/runs/processes/processes.ts';
import type { CallContext } from '#host/runs/tool.ts';
import type { ApprovalScope } from '#shared/approvals.ts';
import type { ShellState } from '#shared/backend.ts';
import { machineName } from '#shared/backends.ts';
import type { Action } from '#shared/tools/declare.ts';
import type { Subject } from './classify/index.ts';
import { type Judgement, locate } from './classify/scope.ts';
import { recordingOf, settingOf } from './setting.ts';

export interface Proposal extends Omit<Judgement, 'targets'> {
  scope: ApprovalScope & { command: string };
  /** The same words may mean something else next time, so "always" is not on offer. */
  onlyOnce?: true;
}

type ActionOf<Kind extends Action['kind']> = Extract<Action, { kind: Kind }>;

async function judge(
  { host, run }: CallContext,
  tool: string,
  subject: Subject,
  shell: ShellState | null,
  workdir?: string,
): Promise<Proposal> {
  const { classify, weighLosses } = await import('./classify/index.ts');
  const { settings } = run.owner.target;
  const setting = settingOf(host, run, shell);
  const absolute = (path: string): string => locate(setting, pathsOn(settings.backend)(path));
  if (workdir) setting.cwd = setting.boundaries.followLinks(absolute(workdir));
  const backend = machineName(settings);
  const weigh = (it: Subject): Promise<Judgement> =>
    weighLosses(recordingOf(host, run, setting), classify(setting, it));

  if (subject.kind === 'file') {
    const path = absolute(subject.path);
    return { ...(await weigh({ ...subject, path })), scope: { tool, command: path, backend } };
  }
  const command = subject.kind === 'code' ? subject.code : (subject.input ?? subject.command);
  const directory = setting.cwd.replace(/^\/~/, '~');
  return { ...(await weigh(subject)), scope: { tool, command, directory, backend } };
}

/** Input is judged as its process would read it. What the process itself risks was settled when it started. */
async function judgeInput(
  context: CallContext,
  tool: string,
  { process, input }: ActionOf<'input'>,
  shell: ShellState | null,
): Promise<Proposal> {
  const { session } = context.run.conversation;
  const { command = 'sh' } =
    listProcesses(context.host).find((it) => it.id === process && it.session === session) ?? {};
  const before = await judge(context, tool, { kind: 'command', command }, shell);
  const after = await judge(context, tool, { kind: 'command', command, input }, shell);
  const settled = new Set(before.findings.map((finding) => JSON.stringify(finding)));
  return {
    ...after,
    onlyOnce: true,
    findings: after.findings.filter((finding) => !settled.has(JSON.stringify(finding))),
  };
}

function judgeMcpCall(tool: string, { server, tool: name, args, readOnly }: ActionOf<'mcp'>): Proposal {
  const listed = Object.keys(args ?? {}).length > 0 ? stringify(args, { lineWidth: 0 }) : '';
  return {
    scope: { tool, command: `${server}: ${name}\n${listed}`.trim() },
    findings: readOnly ? [] : [{ risk: 'mcp', step: tool, restorable: false }],
    steps: [tool],
  };
}

/** `tool` only labels the action, for the person and their rules. `shell` is where it would start. */
export async function proposalOf(
  context: CallContext,
  tool: string,
  action: Action,
  shell: ShellState | null,
): Promise<Proposal> {
  switch (action.kind) {
    case 'command':
      return judge(context, tool, action, shell, action.workdir);
    case 'input':
      return judgeInput(context, tool, action, shell);
    case 'code':
      return judge(context, tool, action, shell);
    case 'file':
      return judge(context, tool, { ...action, tool }, shell);
    case 'mcp':
      return judgeMcpCall(tool, action);
  }
}
