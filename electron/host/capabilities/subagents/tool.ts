import type { CallContext, HostTools, Outcome } from '#host/runs/tool.ts';
import { type Child, childrenOf } from '#host/state/sessions/subagents.ts';
import { Refusal } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import { isOpen } from '#shared/subagents.ts';
import { paragraphs } from '#shared/text.ts';
import type { delegationTools as declarations, Job } from '#shared/tools/delegation.ts';
import { storeJobs } from './launch.ts';
import { describeChild, describeChildren, markRead } from './report.ts';
import { cancelChild, cancelChildren } from './stop.ts';
import { awaitChildren, startChildren } from './supervise.ts';

const IN_BACKGROUND =
  'They work in the background, and their reports will come to you as a message. Do not poll: go on with other work, or end your turn to wait.';

const handleOf = ({ id, depth, provider, model, state, request }: Child): string =>
  JSON.stringify({ id, depth, provider, model, role: request.role, state });

const ownChildren = ({ run }: CallContext, ids?: string[]): Child[] =>
  childrenOf(run.conversation).filter(({ id }) => ids?.includes(id) ?? true);

async function launch(context: CallContext, jobs: Job[]): Promise<Outcome> {
  const { host, run } = context;
  const ids = storeJobs(context, jobs);
  const display = { kind: 'subagents', ids } as const;
  startChildren(host, run);
  if (run.owner.parent) {
    await awaitChildren(host, run);
    if (run.closing) return 'awaiting';
    const ended = ownChildren(context, ids);
    markRead(run.conversation, ended);
    return { text: describeChildren(host.profiles, run.conversation, ended), display };
  }
  const children = ownChildren(context, ids);
  const text = paragraphs(
    children.map(handleOf).join('\n'),
    children.some(isOpen) && IN_BACKGROUND,
    children.some((child) => !isOpen(child)) &&
      'One that has ended had this correlation id already, and is not run again.',
  );
  return { text, display };
}

function list(context: CallContext, id: string | undefined): ToolResult {
  const children = ownChildren(context, id ? [id] : undefined);
  if (children.length > 0) return { text: children.map(handleOf).join('\n') };
  return { text: id ? JSON.stringify({ id, state: 'UNKNOWN' }) : 'You have no subagents.' };
}

function report(context: CallContext, id: string | undefined): ToolResult {
  const [child] = id ? ownChildren(context, [id]) : [];
  return child ? { text: describeChild(child) } : list(context, id);
}

async function stop(context: CallContext, id: string | undefined): Promise<ToolResult> {
  const { host, run } = context;
  const [child] = id ? ownChildren(context, [id]) : [];
  if (child) await cancelChild(host, run.conversation, child);
  else if (!id) await cancelChildren(host, run.conversation);
  return list(context, id);
}

export const delegationTools: HostTools<typeof declarations> = {
  delegate_task(context, { action, id, tasks = [], goal, correlation_id: correlation, ...shared }) {
    if (action) return { list, stop, report }[action](context, id);
    if (tasks.length > 0) {
      const jobs = tasks.map((task, position) => ({
        ...shared,
        correlation_id: correlation && `${correlation}:${position}`,
        ...task,
      }));
      return launch(context, jobs);
    }
    if (goal) return launch(context, [{ ...shared, goal, correlation_id: correlation }]);
    throw new Refusal('Give a goal, a list of tasks or an action.', '请提供目标、任务列表或操作。');
  },
};
