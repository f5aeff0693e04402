import type { Command } from 'commander';
import type { Subagent } from '#shared/subagents.ts';
import { paragraphs, shortened } from '#shared/text.ts';
import { action } from './action.ts';
import { indent, listing, oneLine } from './output.ts';
import { spendingText } from './spending.ts';

const GOAL_LENGTH = 60;

const stateOf = ({ state, paused }: Subagent): string => (paused ? `${state} (paused)` : state);

/** Each one straight after its parent. */
const asTree = (all: Subagent[], parent?: string): Subagent[] =>
  all
    .filter((one) => (parent ? one.parent === parent : !all.some(({ id }) => id === one.parent)))
    .flatMap((one) => [one, ...asTree(all, one.id)]);

const rowOf = (one: Subagent): string[] => [
  one.id,
  one.parent,
  stateOf(one),
  spendingText(one.usage),
  `${'· '.repeat(one.depth - 1)}${shortened(oneLine(one.request.goal), GOAL_LENGTH)}`,
];

function detailOf(profile: string, one: Subagent): string {
  const { result } = one;
  return paragraphs(
    `${one.id}  ${stateOf(one)}  ${one.model}  ${spendingText(one.usage)}`,
    `Goal:\n${indent(one.request.goal)}`,
    result?.error?.en,
    result?.summary && `Its own report:\n${indent(result.summary)}`,
    result && result.files.length > 0 && `Files written:\n${indent(result.files.join('\n'))}`,
    `Its transcript: troupe -p ${profile} sessions show ${one.id}`,
  );
}

export function addSubagentCommands(program: Command): void {
  const subagents = program.command('subagents').description('the subagents of an agent’s chats and tasks');

  subagents
    .command('list [session]')
    .description('list them, or those of one session')
    .action(
      action(async (cli, session: string | undefined) => {
        const list = await cli.call('subagent.list', { profile: await cli.profile(), session });
        const rows = asTree(list).map(rowOf);
        cli.print(list, listing(['ID', 'PARENT', 'STATE', 'USED', 'GOAL'], rows, 'No subagents.'));
      }),
    );

  subagents
    .command('show <id>')
    .description('print one’s state and result')
    .action(
      action(async (cli, id: string) => {
        const profile = await cli.profile();
        const one = await cli.call('subagent.show', { profile, id });
        cli.print(one, 'request' in one ? detailOf(profile, one) : `${id}  ${one.state}`);
      }),
    );

  subagents
    .command('stop <id>')
    .description('stop one, with all that it started')
    .action(
      action(async (cli, id: string) => {
        const one = await cli.call('subagent.stop', { profile: await cli.profile(), id });
        cli.print(one, `${id}  ${one.state}`);
      }),
    );
}
