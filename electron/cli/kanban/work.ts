// The verbs for a task's files, changes and checks.
import type { Command } from 'commander';
import type { ChangedFile, FileDiff, UndoResult } from '#shared/workspace.ts';
import { action, type Cli } from '../action.ts';
import { indent, listing, note } from '../output.ts';
import { absolutePath } from '../paths.ts';
import { change } from './change.ts';
import { checksText, fileLine, gapLines } from './receipt.ts';

const NO_PATCH: Record<Exclude<FileDiff['kind'], 'patch'>, string> = {
  same: '',
  binary: 'It is not text.',
  too_large: 'It is too large to show.',
  dropped: 'Its versions have been cleaned up.',
};

const CONFLICTS: Record<UndoResult['conflicts'][number]['reason'], string> = {
  edited: 'has been changed since',
  blocked: 'has something else in its place',
  damaged: 'has a damaged copy in the store',
  unrecorded: 'was too large to record',
};

const diffText = (file: ChangedFile & { diff: FileDiff }): string =>
  file.diff.kind === 'patch'
    ? file.diff.patch.replace(/\n$/, '')
    : `${fileLine(file)}. ${NO_PATCH[file.diff.kind]}`.trim();

async function diff(cli: Cli, id: string, { stat }: { stat?: boolean }): Promise<void> {
  const { files, gaps } = await cli.call('task.receipt', { id });
  for (const line of gapLines(gaps)) note(line);
  if (files.length === 0) return cli.print([], `No changes of ${id} are recorded.`);
  if (stat) return cli.print(files, files.map(fileLine).join('\n'));
  const diffs = [];
  for (const file of files) {
    const { path, kind } = file;
    diffs.push({
      ...file,
      diff: kind === 'moved' ? { kind: 'same' as const } : await cli.call('task.diff', { id, path }),
    });
  }
  cli.print(diffs, diffs.map(diffText).join('\n'));
}

async function undo(
  cli: Cli,
  id: string,
  paths: string[],
  options: { skipConflicts?: boolean },
): Promise<void> {
  const { skipConflicts } = options;
  const result = await cli.call('task.undo', {
    id,
    paths: paths.length > 0 ? paths : undefined,
    skipConflicts,
  });
  const conflicts = result.conflicts.map(({ path, reason }) => `${path} ${CONFLICTS[reason]}`);
  if (conflicts.length > 0 && !skipConflicts) {
    throw new Error(`Nothing was undone: ${conflicts.join('; ')}. To undo the rest, add --skip-conflicts.`);
  }
  const lines = [...result.undone.map((path) => `Undone: ${path}`), ...conflicts.map((it) => `Left: ${it}`)];
  cli.print(result, lines.join('\n') || 'No file had to be put back.');
}

async function merge(cli: Cli, id: string): Promise<void> {
  const result = await cli.call('task.merge', { id });
  cli.print(result, `Merged ${result.branch} into ${result.into}.`);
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
  { clear }: { clear?: boolean },
): Promise<void> {
  if (clear || commands.length > 0) await cli.call('task.setChecks', { id, checks: commands });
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
    .action(action(checks));
  kanban
    .command('diff <id>')
    .description('print what it changed')
    .option('--stat', 'only name the files')
    .action(action(diff));
  kanban
    .command('undo <id> [paths...]')
    .description('put back the files that it changed, or only some')
    .option('--skip-conflicts', 'leave files that have changed since, and undo the rest')
    .action(action(undo));
  kanban.command('merge <id>').description('merge the branch of a worktree task').action(action(merge));
  kanban
    .command('clean [ids...]')
    .description('delete the folders that Troupe made for finished tasks')
    .option('--archived', 'of every archived task')
    .hook('preAction', (command) => {
      if (command.args.length === 0 && !command.opts().archived) command.error('Give a task, or --archived');
    })
    .action(action(clean));
}
