import { type Command, Option } from 'commander';
import type { Task } from '#shared/board.ts';
import { MERGE_MODES, type MergeMode } from '#shared/project.ts';
import type { Cli } from '../action.ts';
import { warnOfCaps, withCaps } from '../caps.ts';
import { collect, duration, unsetIfFalse, wholeNumber } from '../option-values.ts';
import { note } from '../output.ts';
import { absolutePath, withAbsolutePath } from '../paths.ts';
import { change } from './change.ts';

interface Fields {
  title?: string;
  body?: string;
  priority?: number;
  /** False for `--no-reviewer`. */
  reviewer?: string | false;
  maxRuntime?: number | false;
  maxTokens?: number | false;
  maxCost?: number | false;
}

type Limit = 'reviewer' | 'maxRuntime' | 'maxTokens' | 'maxCost';

interface CreateOptions extends Omit<Fields, 'title'> {
  assignee?: string;
  parent?: string[];
  triage?: boolean;
  workspace?: string;
  project?: string;
  merge?: MergeMode;
  attach?: string[];
  check?: string[];
  unsandboxedCheck?: string[];
  idempotencyKey?: string;
}

const limitsOf = ({ reviewer, maxRuntime, maxTokens, maxCost }: Fields): Partial<Pick<Task, Limit>> => ({
  reviewer: unsetIfFalse(reviewer),
  maxRuntime: unsetIfFalse(maxRuntime),
  maxTokens: unsetIfFalse(maxTokens),
  maxCost: unsetIfFalse(maxCost),
});

const withLimits = (command: Command): Command =>
  withCaps(command)
    .option('--reviewer <profile>', 'the agent that checks the result, or me')
    .option('--max-runtime <time>', 'end a run that takes longer, such as 30m', duration);

async function warnedOfCaps(call: Cli['call'], changing: Promise<Task>): Promise<Task> {
  const task = await changing;
  await warnOfCaps(call, task);
  return task;
}

export function addCardCommands(kanban: Command): void {
  withLimits(kanban.command('create <title>'))
    .description('put a task on the board')
    .option('--body <text>', 'the brief')
    .option('--assignee <profile>', 'the agent that works it')
    .option('--parent <id>', 'a task that must finish first; may be repeated', collect)
    .option('--priority <n>', 'higher runs first; the default is 0', wholeNumber)
    .option('--triage', 'keep it as an idea until it is promoted')
    .option('--project <name>', 'work in this project, with its set-up, checks and reviewer')
    .addOption(
      new Option('--merge <mode>', 'whether its approved work waits for your yes').choices(MERGE_MODES),
    )
    .option('--no-reviewer', 'have nobody check it, though its project has a reviewer')
    .option('--workspace <where>', 'scratch, dir:PATH, shared:PATH or worktree:PATH', withAbsolutePath)
    .option('--attach <file>', 'a file to hand it, up to 25 MB; may be repeated', collect)
    .option('--check <command>', 'a command that must pass before it is done; may be repeated', collect)
    .option(
      '--unsandboxed-check <command>',
      'a check that runs outside the sandbox; may be repeated',
      collect,
    )
    .option('--idempotency-key <key>', 'if a task has this key, return it and create nothing')
    .action(
      change(async ({ call, namedBoard }, title: string, options: CreateOptions) => {
        const { body, assignee, parent: parents, priority, triage, workspace, idempotencyKey } = options;
        const missing =
          workspace && (await call('task.newFolder', { workspace, assignee: assignee ?? null }));
        if (missing) note(`There is no folder ${missing}. The task will begin in a new, empty one.`);
        const creating = call('task.create', {
          title,
          body,
          assignee,
          parents,
          priority,
          triage,
          workspace,
          project: options.project,
          merge: options.merge,
          idempotencyKey,
          attachments: options.attach?.map(absolutePath),
          checks: options.check,
          unsandboxedChecks: options.unsandboxedCheck,
          board: namedBoard,
          ...limitsOf(options),
        });
        return warnedOfCaps(call, creating);
      }),
    );

  withLimits(kanban.command('edit <id>'))
    .description('change its title, brief, priority, reviewer or limits')
    .option('--title <text>', 'the new title')
    .option('--body <text>', 'the new brief')
    .option('--priority <n>', 'higher runs first', wholeNumber)
    .option('--no-reviewer', 'have nobody check it')
    .option('--no-max-runtime', 'go back to the team’s time limit')
    .option('--no-max-tokens', 'go back to the usual budget in tokens')
    .option('--no-max-cost', 'go back to the usual budget in dollars')
    .hook('preAction', (command) => {
      if (Object.keys(command.opts()).length === 0)
        command.error('Give --title, --body, --priority, --reviewer or a limit');
    })
    .action(
      change(({ call }, id: string, { title, body, priority, ...limits }: Fields) =>
        warnedOfCaps(call, call('task.edit', { id, title, body, priority, ...limitsOf(limits) })),
      ),
    );

  kanban
    .command('assign <id> <profile>')
    .description('give it to an agent')
    .action(change(({ call }, id: string, assignee: string) => call('task.assign', { id, assignee })));

  kanban
    .command('unassign <id>')
    .description('take it from its agent')
    .action(change(({ call }, id: string) => call('task.assign', { id, assignee: null })));

  kanban
    .command('link <parent> <child>')
    .description('make the child wait for the parent')
    .action(change(({ call }, parent: string, child: string) => call('task.link', { parent, child })));

  kanban
    .command('unlink <parent> <child>')
    .description('undo a link')
    .action(change(({ call }, parent: string, child: string) => call('task.unlink', { parent, child })));

  kanban
    .command('comment <id> <text>')
    .description('add a comment, which its agent reads')
    .action(change(({ call }, id: string, body: string) => call('task.comment', { id, body })));
}
