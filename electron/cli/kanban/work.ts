// The verbs for a task's files, changes and checks.
import type { Command } from 'commander';
import { action, type Cli } from '../action.ts';
import { type ConflictFlags, printOutcome, unsureAmong, withConflictFlags } from '../changes.ts';
import { collect } from '../option-values.ts';
import { indent, listing, note } from '../output.ts';
import { absolutePath } from '../paths.ts';
import { change } from './change.ts';
import { addMergeCommands } from './merge.ts';
import { checksText } from './receipt.ts';

async function undo(cli: Cli, id: string, paths: string[], flags: ConflictFlags): Promise<void> {
  const { skipConflicts, force } = flags;
  const chosen = paths.length > 0 ? paths : undefined;
  const result = await cli.call('task.undo', { id, paths: chosen, skipConflicts, force });
  printOutcome(cli, result, flags, chosen ? [] : unsureAmong((await cli.call('task.receipt', { id })).files));
}

async function redo(cli: Cli, id: string, flags: ConflictFlags): Promise<void> {
  const { skipConflicts, force } = flags;
  printOutcome(cli, await cli.call('task.redo', { id, skipConflicts, force }), flags);
}

async function files(cli: Cli, id: string): Promise<void> {
  const listed = await cli.call('task.files', { id });
  if (listed.more) note('The workspace holds more files than are listed.');
  const rows = listed.files.map(({ size, location, path, artifact }) => [
    `${size}`,
    location ?? path,
    artifact ? 'artifact' : '',
  ]);
  cli.print(listed.files, listing(['BYTES', 'PATH', ''], rows, `${id} has no files.`));
}

async function checks(
  cli: Cli,
  id: string,
  commands: string[],
  { clear, unsandboxedCheck = [] }: { clear?: boolean; unsandboxedCheck?: string[] },
): Promise<void> {
  const replaces = clear || commands.length > 0;
  if (replaces || unsandboxedCheck.length > 0) {
    const kept = replaces ? [] : (await cli.call('task.receipt', { id })).checks;
    await cli.call('task.setChecks', {
      id,
      checks: [...kept.map(({ command }) => command), ...commands],
      unsandboxedChecks: [
        ...kept.filter((it) => it.unsandboxed).map(({ command }) => command),
        ...unsandboxedCheck,
      ],
    });
  }
  const receipt = await cli.call('task.receipt', { id });
  cli.print(receipt.checks, checksText(receipt.checks) || `${id} has no checks.`);
}

async function clean(cli: Cli, ids: string[], { archived }: { archived?: boolean }): Promise<void> {
  const old = archived ? await cli.call('task.list', { board: cli.namedBoard, status: 'archived' }) : [];
  const removed: string[] = [];
  for (const id of [...ids, ...old.map((task) => task.id)]) {
    try {
      removed.push(...(await cli.call('task.clean', { id })).removed);
    } catch (error) {
      // The others can still be cleaned up.
      note((error as Error).message);
      process.exitCode = 1;
    }
  }
  if (removed.length > 0) cli.print({ removed }, `Deleted:\n${indent(removed.join('\n'))}`);
  else if (!process.exitCode) cli.print({ removed }, 'There was no folder to delete.');
}

export function addWorkCommands(kanban: Command): void {
  kanban.command('files <id>').description('list its files and attachments').action(action(files));
  kanban
    .command('attach <id> <files...>')
    .description('hand it copies of files, up to 25 MB each')
    .action(
      change(({ call }, id: string, paths: string[]) =>
        call('task.attach', { id, paths: paths.map(absolutePath) }),
      ),
    );
  kanban
    .command('detach <id> <name>')
    .description('delete its copy of an attachment')
    .action(change(({ call }, id: string, name: string) => call('task.detach', { id, name })));
  kanban
    .command('checks <id> [commands...]')
    .description('show the commands that must pass before it is done, or replace them')
    .option('--clear', 'remove them all')
    .option(
      '--unsandboxed-check <command>',
      'add or mark one that runs outside the sandbox; may be repeated',
      collect,
    )
    .action(action(checks));
  withConflictFlags(kanban.command('undo <id> [paths...]'))
    .description('put back the files that it changed, or only some')
    .action(action(undo));
  withConflictFlags(kanban.command('redo <id>')).description('take back its last undo').action(action(redo));
  addMergeCommands(kanban);
  kanban
    .command('clean [ids...]')
    .description('delete the folders that Troupe made for finished tasks')
    .option('--archived', 'of every archived task')
    .hook('preAction', (command) => {
      if (command.args.length === 0 && !command.opts().archived) command.error('Give a task, or --archived');
    })
    .action(action(clean));
}
