import { Command, CommanderError } from 'commander';
import manifest from '#package' with { type: 'json' };
import { phraseOf } from '#shared/refusal.ts';
import { note, oneLine } from './output.ts';

type AddGroup = (program: Command) => void;

/** Each adds one group of verbs to the program, and stands under the first of them. */
const GROUPS: Record<string, () => Promise<AddGroup>> = {
  chat: async () => (await import('./chat/index.ts')).addChatCommand,
  kanban: async () => (await import('./kanban/index.ts')).addKanbanCommands,
  goal: async () => (await import('./goals.ts')).addGoalCommands,
  project: async () => (await import('./projects.ts')).addProjectCommands,
  inbox: async () => (await import('./inbox.ts')).addInboxCommands,
  approvals: async () => (await import('./approvals.ts')).addApprovalCommands,
  cron: async () => (await import('./cron.ts')).addCronCommands,
  usage: async () => (await import('./usage.ts')).addUsageCommand,
  sessions: async () => (await import('./sessions.ts')).addSessionCommands,
  subagents: async () => (await import('./subagents.ts')).addSubagentCommands,
  process: async () => (await import('./process.ts')).addProcessCommands,
  profile: async () => (await import('./profile.ts')).addProfileCommands,
  config: async () => (await import('./config.ts')).addConfigCommands,
  secret: async () => (await import('./secret.ts')).addSecretCommands,
  backend: async () => (await import('./backend.ts')).addBackendCommands,
  memory: async () => (await import('./memory.ts')).addMemoryCommands,
  skills: async () => (await import('./skills.ts')).addSkillCommands,
  tools: async () => (await import('./tools.ts')).addToolsCommands,
  web: async () => (await import('./web.ts')).addWebCommands,
  network: async () => (await import('./network.ts')).addNetworkCommands,
  runtime: async () => (await import('./runtime.ts')).addRuntimeCommands,
  mcp: async () => (await import('./mcp.ts')).addMcpCommands,
  gateway: async () => (await import('./gateway.ts')).addGatewayCommands,
  import: async () => (await import('./import-export.ts')).addImportCommands,
  doctor: async () => (await import('./doctor.ts')).addDoctorCommands,
};

/** A line that starts with a group's verb needs no other group's code. */
function groupsFor(args: string[]): Promise<AddGroup[]> {
  const verb = args[0] === '-p' || args[0] === '--profile' ? args[2] : args[0];
  const wanted = Object.entries(GROUPS).filter(
    ([name]) => name === verb || !Object.hasOwn(GROUPS, verb ?? ''),
  );
  return Promise.all(wanted.map(([, load]) => load()));
}

const pathOf = (command: Command): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

/**
 * Declared on every command, and not just the first, so that they may stand anywhere on the line without
 * claiming another option's value, as in `-q "-please"`.
 */
function addCommonOptions(command: Command): void {
  command
    .option('-p, --profile <name>', 'the agent to act on')
    .option('--json', 'print one JSON value and nothing else')
    .configureOutput({
      outputError(text) {
        const problem = oneLine(text).replace(/^error: (.)/, (_, first: string) => first.toUpperCase());
        note(`${problem.replace(/\.$/, '')}; see \`${pathOf(command)} --help\`.`);
      },
    });
  command.commands.forEach(addCommonOptions);
}

/** For every verb, whether or not it acts on an agent, and before any of them sets the board working. */
async function requireNamedProfile(_program: Command, verb: Command): Promise<void> {
  const { profile } = verb.optsWithGlobals<{ profile?: string }>();
  // An agent's sandbox hides the profiles, so there the host has the last word.
  if (profile === undefined || process.env.TROUPE_PROFILE) return;
  const { resolveHome } = await import('#host/base/utils/home.ts');
  const { requireProfile } = await import('#host/agents/profiles/list.ts');
  requireProfile(resolveHome(), profile);
}

/** Runs one command line, and sets the exit status: 0 done, 1 failed or refused, 2 wrong usage. */
export async function runCommandLine(args: string[], workerEntry: string): Promise<void> {
  const program = new Command('troupe')
    .description(`${manifest.description} With no command, opens the app.`)
    .version(manifest.version)
    .enablePositionalOptions()
    .setOptionValue('workerEntry', workerEntry)
    .hook('preAction', requireNamedProfile)
    .exitOverride();
  for (const addGroup of await groupsFor(args)) addGroup(program);
  addCommonOptions(program);

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else {
      note(phraseOf(error).en);
      process.exitCode = 1;
    }
  }
}
