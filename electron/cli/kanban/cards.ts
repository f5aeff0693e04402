import { type Command, InvalidArgumentError } from 'commander';
import { absolutePath } from '../paths.ts';
import { change } from './change.ts';

interface Fields {
  title?: string;
  body?: string;
  priority?: number;
}

interface CreateOptions extends Omit<Fields, 'title'> {
  assignee?: string;
  parent?: string[];
  triage?: boolean;
  workspace?: string;
  idempotencyKey?: string;
}

function wholeNumber(text: string): number {
  if (!/^[+-]?\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number');
  return Number(text);
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const withAbsolutePath = (workspace: string): string =>
  workspace.replace(/^(\w+:)(.+)$/s, (_, kind: string, path: string) => kind + absolutePath(path));

export function addCardCommands(kanban: Command): void {
  kanban
    .command('create <title>')
    .description('put a task on the board')
    .option('--body <text>', 'the brief')
    .option('--assignee <profile>', 'the agent that works it')
    .option('--parent <id>', 'a task that must finish first; may be repeated', collect)
    .option('--priority <n>', 'higher runs first; the default is 0', wholeNumber)
    .option('--triage', 'keep it as an idea until it is promoted')
    .option('--workspace <where>', 'scratch, or dir:PATH', withAbsolutePath)
    .option('--idempotency-key <key>', 'if a task has this key, return it and create nothing')
    .action(
      change((call, title: string, options: CreateOptions) => {
        const { body, assignee, parent: parents, priority, triage, workspace, idempotencyKey } = options;
        return call('task.create', {
          title,
          body,
          assignee,
          parents,
          priority,
          triage,
          workspace,
          idempotencyKey,
        });
      }),
    );

  kanban
    .command('edit <id>')
    .description('change its title, brief or priority')
    .option('--title <text>', 'the new title')
    .option('--body <text>', 'the new brief')
    .option('--priority <n>', 'higher runs first', wholeNumber)
    .hook('preAction', (command) => {
      const { title, body, priority } = command.opts<Fields>();
      if ((title ?? body ?? priority) === undefined) command.error('Give --title, --body or --priority');
    })
    .action(
      change((call, id: string, { title, body, priority }: Fields) =>
        call('task.edit', { id, title, body, priority }),
      ),
    );

  kanban
    .command('assign <id> <profile>')
    .description('give it to an agent')
    .action(change((call, id: string, assignee: string) => call('task.assign', { id, assignee })));

  kanban
    .command('unassign <id>')
    .description('take it from its agent')
    .action(change((call, id: string) => call('task.assign', { id, assignee: null })));

  kanban
    .command('link <parent> <child>')
    .description('make the child wait for the parent')
    .action(change((call, parent: string, child: string) => call('task.link', { parent, child })));

  kanban
    .command('unlink <parent> <child>')
    .description('undo a link')
    .action(change((call, parent: string, child: string) => call('task.unlink', { parent, child })));

  kanban
    .command('comment <id> <text>')
    .description('add a comment, which its agent reads')
    .action(change((call, id: string, body: string) => call('task.comment', { id, body })));
}
