import type { Command } from 'commander';
import type { Toolset } from '#shared/api/toolsets.ts';
import { paragraphs } from '#shared/text.ts';
import { action, type Cli } from './action.ts';
import { table } from './output.ts';

function stateOf({ enabled, offered, needs }: Toolset): string {
  if (!enabled) return 'off';
  if (!needs) return 'on';
  return offered.length > 0 ? 'partly set up' : 'not set up';
}

function show(cli: Cli, toolsets: Toolset[]): void {
  const rows = toolsets.map((toolset) => [toolset.name, stateOf(toolset), toolset.tools.join(', ')]);
  const notes = toolsets.flatMap(({ name, needs }) => (needs ? `${name}: ${needs.en}` : []));
  cli.print(toolsets, paragraphs(table(rows), notes.join('\n')));
}

async function list(cli: Cli): Promise<void> {
  show(cli, await cli.call('toolset.list', { profile: await cli.profile() }));
}

const switching =
  (on: boolean) =>
  async (cli: Cli, names: string[]): Promise<void> => {
    const toolsets = await cli.call('toolset.switch', { profile: await cli.profile(), names, on });
    const changed = toolsets.filter(({ name }) => names.includes(name));
    show(cli, changed);
  };

export function addToolsCommands(program: Command): void {
  const group = program.command('tools').description("see and switch an agent's toolsets");
  group
    .command('list', { isDefault: true })
    .description('list the toolsets, and what each still needs')
    .action(action(list));
  group
    .command('enable <toolset...>')
    .description('switch toolsets on')
    .action(action(switching(true)));
  group
    .command('disable <toolset...>')
    .description('switch toolsets off')
    .action(action(switching(false)));
}
