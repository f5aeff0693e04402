import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { DEFAULT_BOARD, type Status, STATUSES, type TaskRun } from '#shared/board.ts';
import type { Transcript } from '#shared/session.ts';
import { action, type Cli } from '../action.ts';
import { emit, note, say } from '../output.ts';
import { transcriptText } from '../transcript.ts';
import { requireNamedBoard } from './named-board.ts';
import { receiptText } from './receipt.ts';
import { detailText, eventLine, loggedText, taskTable } from './text.ts';

interface Filter {
  status?: Status;
  assignee?: string;
  project?: string;
  archived?: boolean;
  since?: string;
  until?: string;
}

async function listWorked(
  cli: Cli,
  { archived: _archived, since = '1970-01-01', ...filter }: Filter,
): Promise<void> {
  const history = await cli.call('task.history', { ...filter, since, board: cli.namedBoard });
  // With a Markdown parser, which no other command's start needs.
  const { historyText } = await import('./history-text.ts');
  cli.print(history.tasks, historyText(history));
}

async function ask(cli: Cli, id: string, question: string): Promise<void> {
  await cli.call('task.ask', { id, question });
  cli.onInterrupt(async () => void (await cli.call('task.stopAnswer', { id })));
  const result = await cli.call('task.answer', { id });
  cli.print(result, result.answer);
}

async function list(cli: Cli, filter: Filter): Promise<void> {
  if ((filter.since ?? filter.until) !== undefined) return listWorked(cli, filter);
  const { status, assignee, project, archived } = filter;
  const tasks = await cli.call('task.list', {
    board: cli.namedBoard ?? DEFAULT_BOARD,
    status,
    assignee,
    project,
    archived,
  });
  const none =
    status || assignee || project
      ? 'No task matches.'
      : 'The board is empty; add a task with `troupe kanban create TITLE`.';
  cli.print(tasks, tasks.length > 0 ? taskTable(tasks) : none);
}

async function show(cli: Cli, id: string): Promise<void> {
  const detail = await cli.call('task.show', { id });
  const receipt = await cli.call('task.receipt', { id });
  const hasReceipt = detail.task.verdict !== null || receipt.checks.length + receipt.files.length > 0;
  cli.print(
    { ...detail, receipt },
    `${detailText(detail)}${hasReceipt ? `\n\n${receiptText(receipt)}` : ''}`,
  );
}

/** Nothing if it was deleted, alone or with its agent, or if the run was imported without one. */
async function transcriptOf(cli: Cli, { profile, session }: TaskRun): Promise<Transcript | undefined> {
  if (!(await cli.call('profile.list', {})).some(({ name }) => name === profile)) return undefined;
  const sessions = await cli.call('session.list', { profile });
  return sessions.some(({ id }) => id === session)
    ? cli.call('session.show', { profile, session })
    : undefined;
}

async function log(cli: Cli, id: string): Promise<void> {
  const { runs } = await cli.call('task.show', { id });
  const [transcripts, texts] = [[] as object[], [] as string[]];
  // A run that resumes another shares its session.
  for (const run of new Map(runs.map((it) => [it.session, it])).values()) {
    const transcript = await transcriptOf(cli, run);
    if (transcript) transcripts.push({ ...transcript.session, messages: transcript.messages });
    const sharing = runs.filter(({ session }) => session === run.session);
    texts.push(loggedText(sharing, transcript && transcriptText(run.profile, transcript.messages)));
  }
  cli.print(transcripts, runs.length > 0 ? texts.join('\n\n') : `${id} has not run yet.`);
}

/** With `--json` the events are one array, an element to a line, which is closed when the command ends. */
async function watch(cli: Cli): Promise<void> {
  await requireNamedBoard(cli);
  const { promise: interrupted, resolve } = Promise.withResolvers<void>();
  let separator = '';
  const stopListening = cli.on((change) => {
    if (change.type !== 'task.event' || change.task.board !== (cli.namedBoard ?? change.task.board)) return;
    if (cli.json) emit(`${separator}${JSON.stringify(change.event)}\n`);
    else say(eventLine(change.event, change.task));
    separator = ',';
  });
  cli.onInterrupt(() => {
    stopListening();
    if (cli.json) say(']');
    resolve();
  });
  if (cli.json) say('[');
  else note('Watching the board. Ctrl-C leaves.');
  await Promise.race([interrupted, once(process.stdout, 'error')]);
}

export function addReadingCommands(kanban: Command): void {
  kanban
    .command('list')
    .description('list the tasks, and why each waits')
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .option('--assignee <profile>', 'only this agent’s')
    .option('--project <name>', 'only this project’s')
    .option('--archived', 'archived ones too')
    .option('--since <date>', 'what was finished or worked on from that day: 2026-03-02, or days ago: 7d')
    .option('--until <date>', 'and up to that day')
    .action(action(list));
  kanban
    .command('ask <id> <question>')
    .description('ask a finished task’s agent about it; the task stays as it is')
    .action(action(ask));
  kanban
    .command('show <id>')
    .description('print one, with its comments, runs and events')
    .action(action(show));
  kanban.command('log <id>').description('print what its agents said and did').action(action(log));
  kanban.command('watch').description('print the board’s events as they happen').action(action(watch));
}
