// From the action that a tool declares to what it risks, and to what a yes would be bound to.
import { stringify } from 'yaml';
import { pathsOn } from '#backends/shell/paths.ts';
import { realPath } from '#host/base/files/paths.ts';
import { listProcesses } from '#host/runs/processes/processes.ts';
import type { CallContext } from '#host/runs/tool.ts';
import { findGoal } from '#host/state/board/goals.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { defaultWorkspace } from '#host/workspaces/leases/choose.ts';
import { placeTask } from '#host/workspaces/leases/place.ts';
import type { RunSandbox } from '#host/workspaces/targets/target.ts';
import type { Approval, ApprovalScope } from '#shared/approvals.ts';
import type { ShellState } from '#shared/backend.ts';
import { backendKind, machineName } from '#shared/backends.ts';
import { isWithin } from '#shared/sandbox.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import type { Action } from '#shared/tools/declare.ts';
import type { Subject } from './classify/index.ts';
import { type Judgement, locate } from './classify/scope.ts';
import { recordingOf, settingOf } from './setting.ts';

export interface Proposal extends Omit<Judgement, 'targets'> {
  scope: ApprovalScope & { command: string };
  /** The same words may mean something else next time, so "always" is not on offer. */
  onlyOnce?: true;
  /** Set when it would run outside the run's sandbox. */
  leaving?: Pick<Approval, 'outside' | 'reason' | 'needs' | 'project'>;
}

type ActionOf<Kind extends Action['kind']> = Extract<Action, { kind: Kind }>;

async function judge(
  { host, run }: CallContext,
  tool: string,
  subject: Subject,
  shell: ShellState | null,
  sandbox: RunSandbox | undefined,
  workdir?: string,
): Promise<Proposal> {
  const { classify, weighLosses } = await import('./classify/index.ts');
  const { settings } = run.owner.target;
  const setting = settingOf(host, run, shell, sandbox);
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
  const before = await judge(context, tool, { kind: 'command', command }, shell, undefined);
  const after = await judge(context, tool, { kind: 'command', command, input }, shell, undefined);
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

/** A task's workspace is what its sandbox may write, so an agent hands on only what it was given itself, or a project. */
async function judgeWorkspace(
  { host, run: { owner } }: CallContext,
  tool: string,
  { workspace: text, assignee }: ActionOf<'workspace'>,
): Promise<Proposal> {
  const { profiles, board } = host;
  profiles.require(assignee);
  const placed = await placeTask(host, { assignee, workspace: text });
  const { workspaceKind: kind, workspace, repository } = placed;
  const path = (workspace ?? repository) as string;
  const machineOf = (settings: TerminalSettings): string =>
    backendKind(settings.backend).files === 'remote' ? machineName(settings) : 'local';
  const backend = machineOf(profiles.settings(assignee).terminal);
  const own = owner.claim && readTask(board, owner.claim.task);
  const isHandedOn =
    backend === machineOf(owner.target.settings) &&
    (isWithin(realPath(owner.target.workspace), path) ||
      (repository !== null && repository === own?.repository));
  // The person has given these to the goal, and to the teammate.
  const given = [own && findGoal(board, own.id)?.folder, defaultWorkspace(profiles, assignee).workspace];
  const command = `${kind}:${path}`;
  const step = `${tool} ${command}`;
  const isGiven =
    isHandedOn || placed.project !== null || given.some((folder) => folder && isWithin(folder, path));
  return {
    scope: { tool, command, backend },
    findings: isGiven ? [] : [{ risk: 'workspace', step, restorable: false }],
    steps: [step],
  };
}

/** `tool` only labels the action, for the person and their rules. `shell` and `sandbox` are where it would start. */
export async function proposalOf(
  context: CallContext,
  tool: string,
  action: Action,
  shell: ShellState | null,
  sandbox: RunSandbox | undefined,
): Promise<Proposal> {
  switch (action.kind) {
    case 'command':
      return judge(context, tool, action, shell, sandbox, action.workdir);
    case 'input':
      return judgeInput(context, tool, action, shell);
    case 'code':
      return judge(context, tool, action, shell, sandbox);
    case 'file':
      return judge(context, tool, { ...action, tool }, shell, sandbox);
    case 'mcp':
      return judgeMcpCall(tool, action);
    case 'workspace':
      return judgeWorkspace(context, tool, action);
  }
}
