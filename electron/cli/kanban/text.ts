// Tasks as people read them.
import type { Task, TaskDetail, TaskEvent, TaskRun } from '#shared/board.ts';
import { formatDuration } from '#shared/duration.ts';
import { RAN_UNSANDBOXED } from '#shared/sandbox.ts';
import { indent, localTime, oneLine, table } from '../output.ts';

/** Why a card waits, and then the way out. */
export const waitingLines = ({ waiting }: Task): string[] =>
  [waiting?.message, waiting?.next].filter((line) => line !== undefined);

/** Where a card stands after a change. */
export function standing(task: Task): string {
  const { id, status, assignee } = task;
  const state = `${id} is ${status === 'triage' || status === 'review' ? 'in ' : ''}${status}`;
  return `${state}${assignee ? `, with ${assignee}` : ''}. ${waitingLines(task).map(oneLine).join('\n')}`.trimEnd();
}

/** A row for each card, and beneath it why the card waits. */
export function taskTable(tasks: Task[]): string {
  const rows = tasks.map(({ id, status, merge, assignee, title }) => [
    id,
    merge ? `${status}, ${merge.state}` : status,
    assignee ?? '-',
    title,
  ]);
  const [heading, ...lines] = table([['ID', 'STATUS', 'AGENT', 'TITLE'], ...rows]).split('\n');
  const reasons = tasks.map((task) =>
    waitingLines(task)
      .map((line, at) => `\n  ${at === 0 ? '↳' : ' '} ${oneLine(line)}`)
      .join(''),
  );
  return [heading, ...lines.map((line, row) => `${line}${reasons[row]}`)].join('\n');
}

export function eventLine({ kind, actor, detail, createdAt }: TaskEvent, task: Task): string {
  const what = `${kind}${actor ? ` by ${actor}` : ''}${detail ? `: ${detail}` : ''}`;
  return `${new Date(createdAt).toLocaleTimeString('sv')}  ${task.id}  ${oneLine(`${task.title} · ${what}`)}`;
}

function runText({ profile, pid, outcome, startedAt, error, artifacts, unsandboxed }: TaskRun): string {
  const heading = [
    localTime(startedAt),
    profile,
    outcome ?? 'running',
    pid && `pid ${pid}`,
    unsandboxed && RAN_UNSANDBOXED.en,
  ];
  const details = [error, ...artifacts].filter((line) => line !== null).map(indent);
  return [heading.filter(Boolean).join('  '), ...details].join('\n');
}

/** In a log, for a run whose conversation is not there. */
function bareRunText(run: TaskRun): string {
  const lines = [run.summary, 'No conversation is stored for this run.'].filter((line) => line !== null);
  return [runText(run), ...lines.map(indent)].join('\n');
}

/** One conversation of a log, under the runs that it was held in. */
export const loggedText = (runs: TaskRun[], conversation: string | undefined): string =>
  conversation === undefined
    ? runs.map(bareRunText).join('\n\n')
    : `${runs.map(runText).join('\n')}\n\n${conversation}`;

export function detailText({ task, parents, children, comments, events, runs }: TaskDetail): string {
  const facts = [
    ['Status', task.status],
    ...waitingLines(task).map((line, at) => [at === 0 ? 'Waiting' : '', line]),
    ['Doing', task.note ?? ''],
    ['Agent', task.assignee ?? 'nobody'],
    ['Reviewer', task.reviewer ?? ''],
    ['Time limit', task.maxRuntime === null ? '' : formatDuration(task.maxRuntime)],
    ['Priority', task.priority === 0 ? '' : `${task.priority}`],
    ['Project', task.project ?? ''],
    ['Workspace', task.workspace ?? task.workspaceKind],
    ['Merge', task.merge ? `${task.merge.state} (${task.merge.into})` : ''],
    ['Parents', parents.join(' ')],
    ['Children', children.join(' ')],
  ];
  const sections = {
    Brief: task.body,
    Summary: task.summary,
    Comments: comments
      .map((one) => `${localTime(one.createdAt)}  ${one.author}\n${indent(one.body)}`)
      .join('\n'),
    Runs: runs.map(runText).join('\n'),
    Events: table(
      events.map((one) => [localTime(one.createdAt), one.kind, one.actor ?? '', one.detail ?? '']),
    ),
  };
  return [
    `${task.id}  ${oneLine(task.title)}`,
    table(facts.filter(([, value]) => value)),
    ...Object.entries(sections).flatMap(([name, text]) => (text ? `${name}\n${indent(text)}` : [])),
  ].join('\n\n');
}
