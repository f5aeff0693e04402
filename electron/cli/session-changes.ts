// The verbs for what a chat changed.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { action, type Cli } from './action.ts';
import {
  type ConflictFlags,
  filesText,
  printOutcome,
  unsureAmong,
  withConflictFlags,
  withDiffs,
} from './changes.ts';
import { gapLines } from './kanban/receipt.ts';
import { localTime } from './output.ts';

interface TurnFlag {
  turn?: number;
}

const turnOption = (description: string): Option =>
  new Option('--turn <id>', description).argParser((text) => {
    if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a number that `sessions diff` shows.');
    return Number(text);
  });

async function diff(
  cli: Cli,
  session: string,
  { turn: only, stat }: TurnFlag & { stat?: boolean },
): Promise<void> {
  const chat = { profile: await cli.profile(), session };
  const turns = (await cli.call('session.changes', chat)).filter(({ turn }) => turn === (only ?? turn));
  if (only !== undefined && turns.length === 0)
    throw new Error(`This chat has no turn ${only} that changed files.`);
  for (const it of stat ? [] : turns)
    it.files = await withDiffs(it.files, (path) =>
      cli.call('session.diff', { ...chat, turn: it.turn, path }),
    );
  const texts = turns.map(({ turn, createdAt, folder, files, gaps }) =>
    [`Turn ${turn}, ${localTime(createdAt)}, in ${folder}`, ...gapLines(gaps), filesText(files)].join('\n'),
  );
  cli.print(turns, texts.join('\n\n') || `No changes of ${session} are recorded.`);
}

async function undo(
  cli: Cli,
  session: string,
  paths: string[],
  flags: TurnFlag & ConflictFlags,
): Promise<void> {
  const chat = { profile: await cli.profile(), session };
  const { turn, skipConflicts, force } = flags;
  const unsure =
    paths.length > 0 ? [] : unsureAmong(await cli.call('session.undoChoices', { ...chat, turn }));
  const chosen = paths.length > 0 ? paths : undefined;
  printOutcome(
    cli,
    await cli.call('session.undo', { ...chat, turn, paths: chosen, skipConflicts, force }),
    flags,
    unsure,
  );
}

async function redo(cli: Cli, session: string, flags: TurnFlag & ConflictFlags): Promise<void> {
  const { turn, skipConflicts, force } = flags;
  const profile = await cli.profile();
  printOutcome(cli, await cli.call('session.redo', { profile, session, turn, skipConflicts, force }), flags);
}

export function addSessionChangeCommands(sessions: Command): void {
  sessions
    .command('diff <session>')
    .description('print what a chat changed, turn by turn')
    .addOption(turnOption('only this turn'))
    .option('--stat', 'only name the files')
    .action(action(diff));
  withConflictFlags(sessions.command('undo <session> [paths...]'))
    .description('put back the files that a chat’s last turn changed, or only some')
    .addOption(turnOption('an earlier turn'))
    .action(action(undo));
  withConflictFlags(sessions.command('redo <session>'))
    .description('take back a chat’s last undo')
    .addOption(turnOption('the last undo of this turn'))
    .action(action(redo));
}
