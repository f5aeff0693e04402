import { Command, CommanderError } from 'commander';
import manifest from '#package' with { type: 'json' };
import { phraseOf } from '#shared/refusal.ts';
import { addApprovalCommands } from './approvals.ts';
import { addBackendCommands } from './backend.ts';
import { addChatCommand } from './chat/index.ts';
import { addConfigCommands } from './config.ts';
import { addCronCommands } from './cron.ts';
import { addDoctorCommands } from './doctor.ts';
import { addGatewayCommands } from './gateway.ts';
import { addGoalCommands } from './goals.ts';
import { addImportCommands } from './import-export.ts';
import { addInboxCommands } from './inbox.ts';
import { addKanbanCommands } from './kanban/index.ts';
import { addMcpCommands } from './mcp.ts';
import { addMemoryCommands } from './memory.ts';
import { addNetworkCommands } from './network.ts';
import { note, oneLine } from './output.ts';
import { addProcessCommands } from './process.ts';
import { addProfileCommands } from './profile.ts';
import { addProjectCommands } from './projects.ts';
import { addRuntimeCommands } from './runtime.ts';
import { addSecretCommands } from './secret.ts';
import { addSessionCommands } from './sessions.ts';
import { addSkillCommands } from './skills.ts';
import { addSubagentCommands } from './subagents.ts';
import { addToolsCommands } from './tools.ts';
import { addUsageCommand } from './usage.ts';
import { addWebCommands } from './web.ts';

/** Each adds one group of verbs to the program. */
const GROUPS: ((program: Command) => void)[] = [
  addChatCommand,
  addKanbanCommands,
  addGoalCommands,
  addProjectCommands,
  addInboxCommands,
  addApprovalCommands,
  addCronCommands,
  addUsageCommand,
  addSessionCommands,
  addSubagentCommands,
  addProcessCommands,
  addProfileCommands,
  addConfigCommands,
  addSecretCommands,
  addBackendCommands,
  addMemoryCommands,
  addSkillCommands,
  addToolsCommands,
  addWebCommands,
  addNetworkCommands,
  addRuntimeCommands,
  addMcpCommands,
  addGatewayCommands,
  addImportCommands,
  addDoctorCommands,
];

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
  for (const addGroup of GROUPS) addGroup(program);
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
