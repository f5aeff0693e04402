import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import type { Params } from '#shared/api/index.ts';
import { MERGE_MODES, type MergeMode, type ProjectProposal, type ProjectView } from '#shared/project.ts';
import { paragraphs, asWord } from '#shared/text.ts';
import { action, type Cli } from './action.ts';
import { collectAfterNo, unsetIfFalse } from './option-values.ts';
import { indent, listing, note, oneLine } from './output.ts';
import { absolutePath } from './paths.ts';

/** False stands for the option's `--no-` form. */
interface Options {
  name?: string;
  path?: string;
  setup?: string | false;
  check?: string[] | false;
  unsandboxedCheck?: string[] | false;
  copy?: string[] | false;
  dev?: string | false;
  reviewer?: string | false;
  branch?: string | false;
  merge?: MergeMode;
  writable?: string[] | false;
  readable?: string[] | false;
  yes?: boolean;
}

type Settings = Omit<Params<'project.add'>, 'path'>;

const many = (values?: string[] | false): string[] | undefined => (values === false ? [] : values);

const settingsOf = (options: Options): Settings => ({
  name: options.name,
  setup: unsetIfFalse(options.setup),
  checks: many(options.check),
  unsandboxedChecks: many(options.unsandboxedCheck),
  copy: many(options.copy),
  dev: unsetIfFalse(options.dev),
  reviewer: unsetIfFalse(options.reviewer),
  branch: unsetIfFalse(options.branch),
  merge: options.merge,
  writable: many(options.writable)?.map(absolutePath),
  readable: many(options.readable)?.map(absolutePath),
});

const LABELS = { setup: 'Set-up', checks: 'Check', copy: 'Copy', dev: 'Dev' };
type Proposed = Partial<Pick<ProjectProposal, keyof typeof LABELS>>;

const lines = (label: string, values: string | string[] | null | undefined): string[] =>
  [values ?? []].flat().map((value) => `${`${label}:`.padEnd(11)}${oneLine(value)}`);

const commandLines = (settings: Proposed): string[] =>
  Object.entries(LABELS).flatMap(([key, label]) => lines(label, settings[key as keyof Proposed]));

function projectText(project: ProjectView): string {
  const { name, path, repository, missing, checks, unsandboxedChecks, branch, merge } = project;
  const marked = checks.map((it) => (unsandboxedChecks.includes(it) ? `${it} (outside the sandbox)` : it));
  const facts = [
    ...lines('Tasks', `${project.open} open, ${repository ? 'each in a worktree' : 'in the folder itself'}`),
    ...commandLines({ ...project, checks: marked }),
    ...lines('Reviewer', project.reviewer),
    ...lines('Merge', repository && `${merge}, into ${branch ?? 'the branch that is checked out'}`),
    ...lines('May write', project.writable),
    ...lines('May read', project.readable),
  ];
  return paragraphs(
    `${oneLine(name)}  ${path}\n${indent(facts.join('\n'))}`,
    missing &&
      `Its folder is gone. Give the new one with \`troupe project edit ${asWord(name)} --path FOLDER\`.`,
  );
}

async function isConfirmed(proposed: Proposed): Promise<boolean> {
  note(`From its files, Troupe proposes:\n${indent(commandLines(proposed).join('\n'))}`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  const answer = await terminal.question('Use these? [Y/n] ').finally(() => terminal.close());
  return /^(y|yes|)$/i.test(answer.trim());
}

/** With nobody to ask, the commands are taken, since they run in the sandbox. Files that hold keys are only named. */
async function accepted(proposed: Proposed, { yes }: Options): Promise<Proposed> {
  if (yes || commandLines(proposed).length === 0) return proposed;
  if (!process.stdin.isTTY) return { ...proposed, copy: undefined };
  return (await isConfirmed(proposed)) ? proposed : {};
}

async function add(cli: Cli, written: string, options: Options): Promise<void> {
  const { path, ...proposal } = await cli.call('project.propose', { path: absolutePath(written) });
  const given = Object.fromEntries(Object.entries(settingsOf(options)).filter(([, it]) => it !== undefined));
  const open = Object.entries(proposal).filter(([key]) => key in LABELS && !(key in given));
  const proposed: Proposed = Object.fromEntries(open);
  const project = await cli.call('project.add', { path, ...(await accepted(proposed, options)), ...given });
  const flags = proposed.copy?.flatMap((file) =>
    project.copy.includes(file) ? [] : `--copy ${asWord(file)}`,
  );
  const hint = `Worktrees will lack its ignored files. To copy them: troupe project edit ${asWord(project.name)}`;
  cli.print(project, paragraphs(projectText(project), !!flags?.length && `${hint} ${flags.join(' ')}`));
}

const withSettings = (command: Command): Command =>
  command
    .option('--name <name>', 'the default is its folder’s')
    .option('--setup <command>', 'makes a new worktree ready, such as "npm ci"')
    .option('--check <command>', 'must pass for every task and merge; may be repeated', collectAfterNo)
    .option('--unsandboxed-check <command>', 'a check that runs outside the sandbox', collectAfterNo)
    .option('--copy <pattern>', 'ignored files to copy into a worktree; may be repeated', collectAfterNo)
    .option('--dev <command>', 'starts it, on the port in $PORT')
    .option('--reviewer <agent>', 'the agent that checks each task, or me')
    .option('--branch <branch>', 'where work is merged; the default is the one checked out')
    .addOption(new Option('--merge <mode>', 'whether approved work waits for your yes').choices(MERGE_MODES))
    .option('--writable <path>', 'one more path that its sandbox may write; may be repeated', collectAfterNo)
    .option('--readable <path>', 'a hidden path that its sandbox may read; may be repeated', collectAfterNo)
    .option('--no-setup', 'have no set-up')
    .option('--no-check', 'have no checks')
    .option('--no-copy', 'copy only what .worktreeinclude names')
    .option('--no-dev', 'have no dev command');

export function addProjectCommands(program: Command): void {
  const project = program.command('project').description('folders with their set-up, checks and merging');
  withSettings(project.command('add <path>'))
    .description('add a folder; what is not given is proposed from its files')
    .option('-y, --yes', 'take all that is proposed, without asking')
    .action(action(add));

  project
    .command('list')
    .description('list them')
    .action(
      action(async (cli) => {
        const projects = await cli.call('project.list', {});
        const rows = projects.map(({ name, path, repository, missing, open }) => [
          name,
          missing ? 'missing' : repository ? 'git' : 'folder',
          String(open),
          path,
        ]);
        const none = 'There are no projects; add one with `troupe project add PATH`.';
        cli.print(projects, listing(['NAME', 'KIND', 'OPEN', 'FOLDER'], rows, none));
      }),
    );

  project
    .command('show <name>')
    .description('print its settings')
    .action(
      action(async (cli, name: string) => {
        const shown = await cli.call('project.show', { project: name });
        cli.print(shown, projectText(shown));
      }),
    );

  withSettings(project.command('edit <name>'))
    .description('change its settings; a list that is given replaces the old one')
    .option('--path <folder>', 'where its folder has moved to')
    .option('--no-unsandboxed-check', 'run every check inside the sandbox')
    .option('--no-reviewer', 'have nobody check its tasks')
    .option('--no-branch', 'merge into the branch that is checked out')
    .option('--no-writable', 'take back the paths that its sandbox may write')
    .option('--no-readable', 'take back the paths that its sandbox may read')
    .action(
      action(async (cli, name: string, options: Options) => {
        const path = options.path && absolutePath(options.path);
        const edited = await cli.call('project.edit', { project: name, path, ...settingsOf(options) });
        cli.print(edited, projectText(edited));
      }),
    );

  project
    .command('remove <name>')
    .description('forget it; its folder, branches and finished tasks stay')
    .action(
      action(async (cli, name: string) =>
        cli.print(await cli.call('project.remove', { project: name }), `Removed ${name}. Its folder stays.`),
      ),
    );
}
