import { type Command, Option } from 'commander';
import type { Lesson, MemoryChange, MemoryFile, MemoryOwner, MemoryTarget } from '#shared/memory.ts';
import { listOf, paragraphs } from '#shared/text.ts';
import { action, type Cli } from './action.ts';
import { wholeNumber } from './option-values.ts';
import { indent, localTime, table } from './output.ts';

interface Options {
  user?: boolean;
  team?: boolean;
  project?: string;
}

async function ownerOf(cli: Cli, { team, project }: Options): Promise<MemoryOwner> {
  if (project !== undefined) return { project };
  return team ? {} : { profile: await cli.profile() };
}

function targetOf({ user, team, project }: Options): MemoryTarget {
  if (project !== undefined) return 'project';
  if (team) return 'team';
  return user ? 'user' : 'memory';
}

function authorOf({ profile, session, task }: MemoryChange): string {
  if (task) return `task ${task}`;
  return session ? `chat ${session} with ${profile}` : 'you';
}

function fileText({ target, path, used, limit, entries }: MemoryFile): string {
  const lines = entries.map(({ text, change }) => `- ${text}${change ? `  (${authorOf(change)})` : ''}`);
  const name = path ?? (target === 'team' ? 'The team’s memory' : 'The project’s notes');
  return `${name}: ${used} of ${limit} characters\n${indent(lines.join('\n') || 'Nothing yet.')}`;
}

async function show(cli: Cli, options: Options): Promise<void> {
  const { files } = await cli.call('memory.show', await ownerOf(cli, options));
  cli.print(files, files.map(fileText).join('\n\n'));
}

async function log(cli: Cli, options: Options): Promise<void> {
  const { changes } = await cli.call('memory.show', await ownerOf(cli, options));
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
  const where = { ...(await ownerOf(cli, options)), target: targetOf(options) };
  await cli.call('memory.add', { ...where, text });
  cli.print(where, 'profile' in where ? 'Saved. New conversations will know it.' : 'Saved.');
}

async function replace(cli: Cli, match: string, text: string, options: Options): Promise<void> {
  const where = { ...(await ownerOf(cli, options)), target: targetOf(options) };
  await cli.call('memory.replace', { ...where, match, text });
  cli.print(where, 'Replaced the entry.');
}

async function remove(cli: Cli, match: string, options: Options): Promise<void> {
  const where = { ...(await ownerOf(cli, options)), target: targetOf(options) };
  await cli.call('memory.remove', { ...where, match });
  cli.print(where, 'Removed the entry.');
}

async function revert(cli: Cli, change: number, options: Options): Promise<void> {
  const params = { ...(await ownerOf(cli, options)), change };
  await cli.call('memory.revert', params);
  cli.print(params, `Reverted change ${change}.`);
}

async function forget(cli: Cli, id: string): Promise<void> {
  const result = await cli.call('task.forget', { id });
  const list = (heading: string, lessons: Lesson[]): ReturnType<typeof listOf> =>
    listOf(
      heading,
      lessons.map(({ kind, text }) => `${kind}: ${text}`),
    );
  const text = paragraphs(
    list('Taken back', result.forgotten),
    list('Kept, since it was changed again', result.kept),
  );
  cli.print(result, text || `Nothing that ${id} wrote is in memory or skills.`);
}

async function recall(cli: Cli): Promise<void> {
  const text = await cli.call('memory.recall', { profile: await cli.profile() });
  cli.print({ text }, text || 'The external memory answers, and has nothing yet.');
}

export function addMemoryCommands(program: Command): void {
  const group = program.command('memory').description('read and correct what an agent or the team remembers');
  const verb = (usage: string, description: string): Command =>
    group
      .command(usage)
      .description(description)
      .addOption(new Option('--team', 'in the team’s memory, which every agent reads').conflicts('project'))
      .option('--project <name>', 'in this project’s notes');
  const editing = (usage: string, description: string): Command =>
    verb(usage, description).addOption(
      new Option('--user', 'in USER.md, not MEMORY.md').conflicts(['team', 'project']),
    );
  verb('list', 'show every entry, and who wrote it').alias('show').action(action(show));
  editing('add <text>', 'add an entry').action(action(add));
  editing('replace <match> <text>', 'rewrite the entry that contains <match>').action(action(replace));
  editing('remove <match>', 'remove the entry that contains <match>').action(action(remove));
  verb('log', 'list the latest changes').action(action(log));
  verb('revert', 'undo one change')
    .argument('<change>', 'its number in the log', wholeNumber)
    .action(action(revert));
  group
    .command('forget <task>')
    .description('take back all that a task wrote to memory and skills')
    .action(action(forget));
  group.command('recall').description('show what the external memory knows').action(action(recall));
}
