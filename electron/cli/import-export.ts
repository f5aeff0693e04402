import type { Command } from 'commander';
import type { ImportReport, LeftOut } from '#shared/api/import-export.ts';
import { formatAmount } from '#shared/budget.ts';
import { EXPORT_PARTS, type ExportPart, type Counts } from '#shared/export-parts.ts';
import { paragraphs } from '#shared/text.ts';
import { action, type Cli } from './action.ts';
import { indent, oneLine, table } from './output.ts';
import { absolutePath } from './paths.ts';

const ONE: Partial<Record<ExportPart, string>> = { memories: 'memory' };

const countsText = (counts: Counts): string =>
  EXPORT_PARTS.flatMap((part) => {
    const count = counts[part];
    if (!count) return [];
    return part === 'persona' || part === 'usage'
      ? part
      : `${count} ${count > 1 ? part : (ONE[part] ?? part.slice(0, -1))}`;
  }).join(', ') || 'empty';

function leftOutText(leftOut: LeftOut[]): string {
  const lines = leftOut.map(
    ({ agent, names, reason }) =>
      `${agent ?? 'board'}: ${oneLine(names.join(', '))}\n  ${oneLine(reason.en)}`,
  );
  return lines.length > 0 ? `Left out:\n${indent(lines.join('\n'))}` : '';
}

function pausedText({ agents, paused }: ImportReport): string {
  const has = (part: ExportPart): boolean => agents.some(({ counts }) => counts[part]);
  const rows = [
    paused > 0 && ['Unfinished tasks', 'troupe kanban unblock ID, or all: troupe import start-tasks'],
    has('schedules') && ['Schedules', 'troupe cron resume ID'],
    has('channels') && ['Channels', 'troupe -p NAME gateway start'],
  ].filter((row) => row !== false);
  return rows.length > 0 ? `Paused until you start them:\n${indent(table(rows))}` : '';
}

function missingKeysText({ missingKeys = [] }: ImportReport): string {
  const rows = missingKeys.map(({ key, agents }) => [oneLine(key), agents.join(', ')]);
  if (rows.length === 0) return '';
  return `The archive lacks these keys. Save each with troupe -p NAME secret set KEY:\n${indent(table(rows))}`;
}

function capText({ dailyCap }: ImportReport): string {
  if (!dailyCap) return '';
  const rows = dailyCap.map(({ unit, limit }) => [
    `${formatAmount(unit, limit)}${unit === 'tokens' ? ' tokens' : ''} a day${unit === 'tokens' ? ', on models with no known price' : ''}`,
    `troupe -p default config set budget.daily_${unit} AMOUNT`,
  ]);
  return `The team's spending now stops at a cap, which you can change:\n${indent(table(rows))}`;
}

function printImport(cli: Cli, report: ImportReport, dryRun = false): void {
  const { source, agents, boards, projects = [], sharedMemories: memories, leftOut } = report;
  const rows = [
    ...agents.map(({ name, from, counts }) => [
      name === from ? name : `${name} (was ${from})`,
      countsText(counts),
    ]),
    ...boards.map(({ slug, counts }) => [`board ${slug}`, countsText(counts)]),
    ...projects.map((name) => [`project ${name}`, 'its settings']),
    ...(memories ? [['team memory and project notes', countsText({ memories })]] : []),
  ];
  const added =
    rows.length > 0
      ? `${dryRun ? 'Would import' : 'Imported'} from ${source}:\n${indent(table(rows))}`
      : `There is nothing new in ${source}.`;
  cli.print(
    report,
    paragraphs(added, missingKeysText(report), pausedText(report), capText(report), leftOutText(leftOut)),
  );
}

interface ExportOptions {
  output?: string;
  team?: boolean;
  secrets?: boolean;
  history: boolean;
  board: boolean;
  force?: boolean;
}

async function exportArchive(cli: Cli, name: string | undefined, options: ExportOptions): Promise<void> {
  const { output, team, secrets, history, board, force: replace } = options;
  if (team && name !== undefined) throw new Error('Give either an agent’s name or --team.');
  const profile = team ? undefined : (name ?? (await cli.profile()));
  const file = absolutePath(output ?? `${profile ?? 'team'}.tar.gz`);
  const report = await cli.call('archive.export', { profile, file, secrets, history, board, replace });
  const tasks = report.tasks > 0 ? ` and the board (${countsText({ tasks: report.tasks })})` : '';
  const saved = `Saved ${report.agents.join(', ')}${tasks} in ${file}.${secrets ? ' It holds secrets, unencrypted.' : ''}`;
  cli.print(report, paragraphs(saved, leftOutText(report.leftOut)));
}

const DRY_RUN = ['--dry-run', 'only show what it would add'] as const;

export function addArchiveCommands(profile: Command): void {
  profile
    .command('export [name]')
    .description('save an agent, or the whole team, as one archive')
    .option('-o, --output <file>', 'where to save it (default: NAME.tar.gz)')
    .option('--team', "every agent, the team's settings and the board")
    .option('--secrets', 'put keys and tokens in')
    .option('--no-history', 'leave memory, conversations and the board out')
    .option('--no-board', "leave the team's tasks and their files out")
    .option('--force', 'replace the file if it is there')
    .action(action(exportArchive));
  profile
    .command('import <file>')
    .description('add the agents and tasks of an archive; nothing here is replaced')
    .option('--name <name>', 'what to call its one agent')
    .option(...DRY_RUN)
    .action(
      action(async (cli, file: string, { name, dryRun }: { name?: string; dryRun?: boolean }) => {
        const wanted = { file: absolutePath(file), name };
        printImport(cli, await cli.call(dryRun ? 'archive.preview' : 'archive.import', wanted), dryRun);
      }),
    );
}

export function addImportCommands(program: Command): void {
  const group = program.command('import').description('move in from Hermes Agent');
  group
    .command('hermes [dir]')
    .description('copy a Hermes home (default: $HERMES_HOME, else ~/.hermes), and leave it as it is')
    .option(...DRY_RUN)
    .action(
      action(async (cli, dir: string | undefined, { dryRun }: { dryRun?: boolean }) => {
        const given = dir ?? process.env.HERMES_HOME;
        const folder = given ? absolutePath(given) : undefined;
        printImport(cli, await cli.call(dryRun ? 'hermes.preview' : 'hermes.import', { folder }), dryRun);
      }),
    );
  group
    .command('start-tasks')
    .description('unblock every task that an import paused')
    .action(
      action(async (cli) => {
        const ids = await cli.call('hermes.startTasks', {});
        cli.print(ids, ids.length > 0 ? `Unblocked ${ids.join(', ')}.` : 'No imported task is paused.');
      }),
    );
}
