import type { Command } from 'commander';
import type { Params } from '#shared/api/index.ts';
import type { Approval } from '#shared/board.ts';
import { type Goal, type GoalDetail, isCutShort } from '#shared/goals.ts';
import { reviewNotes } from '#shared/review-notes.ts';
import { paragraphs } from '#shared/text.ts';
import { action, type Cli } from './action.ts';
import { warnOfCaps, withCaps } from './caps.ts';
import { waitingLines } from './kanban/text.ts';
import { indent, listing, oneLine, table } from './output.ts';
import { absolutePath } from './paths.ts';
import { spendingText } from './spending.ts';

const progressText = ({ progress }: Goal): string => `${progress.done} of ${progress.total}`;

function nextStep({ id, phase, task }: GoalDetail): string | undefined {
  if (phase === 'drafted')
    return `Edit the tasks with \`troupe kanban\` if you like, then start the plan with \`troupe goals start ${id}\`.`;
  return task.summary === null ? waitingLines(task).join('\n') : `Result:\n${indent(task.summary)}`;
}

function goalText(goal: GoalDetail, approvals: Approval[]): string {
  const { id, phase, task, tasks, usage, folder } = goal;
  const rows = tasks.map((each) => [
    each.id,
    each.status === 'triage' ? 'draft' : (each.merge?.state ?? each.status),
    each.assignee ?? '',
    each.parents.join(' '),
    each.title,
  ]);
  const unmerged = tasks.filter(({ merge }) => merge && merge.state !== 'merged').map((each) => each.id);
  const facts = [
    `${isCutShort(goal) ? 'ended with tasks undone' : phase}, led by ${task.assignee}`,
    tasks.length > 0 && `${progressText(goal)} tasks done`,
    spendingText(usage),
    task.project && `project ${task.project}`,
    folder && `in ${folder}`,
  ];
  return paragraphs(
    `${id}  ${oneLine(task.title)}\n${facts.filter(Boolean).join('; ')}`,
    rows.length > 0 && table([['ID', 'STATUS', 'AGENT', 'AFTER', 'TITLE'], ...rows]),
    nextStep(goal),
    reviewNotes(approvals).en,
    phase === 'unmerged' &&
      unmerged.length > 0 &&
      `Merge it all with \`troupe kanban merge ${unmerged.join(' ')}\`.`,
  );
}

/** A verb that answers with one goal. */
const printing = <Args extends unknown[]>(
  verb: (cli: Cli, ...args: Args) => Promise<GoalDetail>,
): ReturnType<typeof action<Args>> =>
  action(async (cli, ...args: Args) => {
    const goal = await verb(cli, ...args);
    cli.print(goal, goalText(goal, await cli.call('task.approvals', { id: goal.id })));
  });

type Options = Pick<Params<'goal.create'>, 'start' | 'folder' | 'project' | 'maxTokens' | 'maxCost'>;

async function give(
  cli: Cli,
  text: string,
  { start, folder, project, maxTokens, maxCost }: Options,
): Promise<GoalDetail> {
  const goal = await cli.call('goal.create', {
    text,
    start,
    project,
    maxTokens,
    maxCost,
    folder: folder && absolutePath(folder),
    lead: cli.namedProfile,
    board: cli.namedBoard,
  });
  await warnOfCaps(cli.call, goal.task);
  return goal;
}

export function addGoalCommands(program: Command): void {
  withCaps(program.command('goal <text>'))
    .description('give the lead a goal to plan; -p names another lead')
    .option('--start', 'start the plan without showing it first')
    .option('--project <name>', 'the project that its tasks work in')
    .option('--folder <path>', 'where its tasks work')
    .option('--board <slug>', 'the board for its tasks')
    .action(printing(give));

  const goals = program.command('goals').description('follow and steer goals');
  goals
    .command('list')
    .description('list them, newest first')
    .action(
      action(async (cli) => {
        const list = await cli.call('goal.list', {});
        const rows = list.map((one) => [
          one.id,
          one.phase,
          progressText(one),
          spendingText(one.usage),
          one.task.title,
        ]);
        cli.print(
          list,
          listing(
            ['ID', 'PHASE', 'DONE', 'USED', 'GOAL'],
            rows,
            'No goals; give one with `troupe goal TEXT`.',
          ),
        );
      }),
    );
  goals
    .command('show <id>')
    .description('print its plan, progress, cost and result')
    .action(printing((cli, id: string) => cli.call('goal.show', { id })));
  goals
    .command('start <id>')
    .description('start a drafted plan')
    .action(printing((cli, id: string) => cli.call('goal.start', { id })));
  goals
    .command('revise <id> <note>')
    .description('drop a drafted plan and ask for another')
    .action(printing((cli, id: string, note: string) => cli.call('goal.revise', { id, note })));
  goals
    .command('add <id> <title>')
    .description('add a task to a drafted plan')
    .requiredOption('--assignee <agent>', 'who does it')
    .action(
      printing((cli, id: string, title: string, { assignee }: { assignee: string }) =>
        cli.call('goal.add', { id, title, assignee }),
      ),
    );
  goals
    .command('drop <id> <task>')
    .description('take a task out of the plan')
    .action(printing((cli, id: string, task: string) => cli.call('goal.drop', { id, task })));
  goals
    .command('cancel <id>')
    .description('archive a goal with its unfinished tasks')
    .action(printing((cli, id: string) => cli.call('goal.cancel', { id })));
}
