import type { Command } from 'commander';
import type { MemoryChange, MemoryFile, MemoryTarget } from '#shared/memory.ts';
import { action, type Cli } from './action.ts';
import { wholeNumber } from './option-values.ts';
import { indent, localTime, table } from './output.ts';

interface Options {
  user?: boolean;
}

const targetOf = ({ user }: Options): MemoryTarget => (user ? 'user' : 'memory');

function authorOf({ session, task }: MemoryChange): string {
  if (task) return `task ${task}`;
  return session ? `chat ${session}` : 'you';
}

function fileText({ path, used, limit, entries }: MemoryFile): string {
  const lines = entries.map(({ text, change }) => `- ${text}${change ? `  (${authorOf(change)})` : ''}`);
  return `${path}: ${used} of ${limit} characters\n${indent(lines.join('\n') || 'Nothing yet.')}`;
}

async function show(cli: Cli): Promise<void> {
  const { files } = await cli.call('memory.show', { profile: await cli.profile() });
  cli.print(files, files.map(fileText).join('\n\n'));
}

async function log(cli: Cli): Promise<void> {
  const { changes } = await cli.call('memory.show', { profile: await cli.profile() });
  const rows = changes.map((change) => [
    String(change.id),
    localTime(change.at),
    authorOf(change),
    change.target,
    [change.before && `- ${change.before}`, change.after && `+ ${change.after}`].filter(Boolean).join('  '),
  ]);
  cli.print(changes, table(rows) || 'Nothing has been changed yet.');
}

async function add(cli: Cli, text: string, options: Options): Promise<void> {
  const where = { profile: await cli.profile(), target: targetOf(options) };
  await cli.call('memory.add', { ...where, text });
  cli.print(where, 'Saved. New conversations will know it.');
}

async function replace(cli: Cli, match: string, text: string, options: Options): Promise<void> {
  const where = { profile: await cli.profile(), target: targetOf(options) };
  await cli.call('memory.replace', { ...where, match, text });
  cli.print(where, 'Replaced the entry.');
}

async function remove(cli: Cli, match: string, options: Options): Promise<void> {
  const where = { profile: await cli.profile(), target: targetOf(options) };
  await cli.call('memory.remove', { ...where, match });
  cli.print(where, 'Removed the entry.');
}

async function revert(cli: Cli, change: number): Promise<void> {
  const params = { profile: await cli.profile(), change };
  await cli.call('memory.revert', params);
  cli.print(params, `Reverted change ${change}.`);
}

async function recall(cli: Cli): Promise<void> {
  const text = await cli.call('memory.recall', { profile: await cli.profile() });
  cli.print({ text }, text || 'The external memory answers, and has nothing yet.');
}

export function addMemoryCommands(program: Command): void {
  const group = program.command('memory').description('read and correct what an agent remembers');
  const editing = (usage: string, description: string): Command =>
    group.command(usage).description(description).option('--user', 'in USER.md, not MEMORY.md');
  group.command('list').alias('show').description('show every entry, and who wrote it').action(action(show));
  editing('add <text>', 'add an entry').action(action(add));
  editing('replace <match> <text>', 'rewrite the entry that contains <match>').action(action(replace));
  editing('remove <match>', 'remove the entry that contains <match>').action(action(remove));
  group.command('log').description('list the latest changes').action(action(log));
  group
    .command('revert')
    .argument('<change>', 'its number in the log', wholeNumber)
    .description('undo one change')
    .action(action(revert));
  group.command('recall').description('show what the external memory knows').action(action(recall));
}
