import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Skill } from '#shared/skill.ts';
import { action, type Cli } from './action.ts';
import { note, table } from './output.ts';
import { absolutePath } from './paths.ts';

function stateOf({ problem, enabled, path }: Skill): string {
  if (problem) return 'broken';
  if (!enabled) return 'off';
  return path ? '' : 'built in';
}

async function list(cli: Cli): Promise<void> {
  const { default: truncate } = await import('cli-truncate');
  const skills = await cli.call('skill.list', { profile: await cli.profile() });
  const rows = skills.map((skill) => [
    skill.name,
    stateOf(skill),
    skill.problem?.en ?? truncate(skill.description, 80),
  ]);
  cli.print(skills, table(rows));
}

async function show(cli: Cli, name: string): Promise<void> {
  const skill = await cli.call('skill.show', { profile: await cli.profile(), name });
  const files = skill.files.length > 0 ? `\n\nFiles in ${skill.path}: ${skill.files.join(', ')}` : '';
  cli.print(skill, skill.text.trimEnd() + files);
}

async function add(cli: Cli, given: string, { replace }: { replace?: boolean }): Promise<void> {
  const source = existsSync(absolutePath(given)) ? absolutePath(given) : given;
  const report = await cli.call('skill.add', { profile: await cli.profile(), source, replace });
  cli.print(report, `Added ${report.added.join(', ') || 'nothing'}.`);
  for (const { name, reason } of report.skipped) note(`Left out ${name}. ${reason.en}`);
  if (report.added.length === 0) process.exitCode = 1;
}

async function remove(cli: Cli, name: string): Promise<void> {
  const { trash } = await cli.call('skill.delete', { profile: await cli.profile(), name });
  cli.print({ name, trash }, `Moved ${name} to ${trash}.`);
}

const switching =
  (enabled: boolean) =>
  async (cli: Cli, name: string): Promise<void> => {
    await cli.call('skill.enable', { profile: await cli.profile(), name, enabled });
    cli.print({ name, enabled }, `${name} is ${enabled ? 'on' : 'off'}.`);
  };

export function addSkillCommands(program: Command): void {
  const group = program.command('skills').description("manage an agent's skills");
  group.command('list').description('list them').action(action(list));
  group.command('show <name>').description('print its SKILL.md').action(action(show));
  group
    .command('add <source>')
    .alias('install')
    .description('add every skill in a folder or a git repository')
    .option('--replace', 'replace skills of the same name; the old ones go to the trash')
    .action(action(add));
  group.command('remove <name>').description('move one to the trash').action(action(remove));
  group
    .command('enable <name>')
    .description('switch one on')
    .action(action(switching(true)));
  group
    .command('disable <name>')
    .description('switch one off')
    .action(action(switching(false)));
}
