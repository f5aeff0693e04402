// The verbs for reading a task's work, commenting on it, trying it and offering it.
import { type Command, InvalidArgumentError } from 'commander';
import type { LineComment } from '#shared/api/review.ts';
import type { DevServer, Side } from '#shared/review.ts';
import { action, type Cli } from '../action.ts';
import { filesText } from '../changes.ts';
import { note } from '../output.ts';
import { change } from './change.ts';
import { gapLines } from './receipt.ts';

async function diff(cli: Cli, id: string, flags: { stat?: boolean; new?: boolean }): Promise<void> {
  const characters = flags.stat ? 0 : undefined;
  const { files, gaps } = await cli.call('task.diffs', { id, onlyNew: flags.new, characters });
  for (const line of gapLines(gaps)) note(line);
  const shown = files.map(
    ({ diff, versions: _versions, masked: _masked, executable: _executable, ...file }) =>
      diff && !flags.stat ? { ...file, diff } : file,
  );
  const none = flags.new
    ? `Nothing in ${id} is new since you reviewed it.`
    : `No changes of ${id} are recorded.`;
  cli.print(shown, filesText(shown) || none);
}

const commentsOn =
  (side: Side) =>
  (value: string, earlier: LineComment[] = []): LineComment[] => {
    const [, path, line, endLine, body] = /^(.+?):([1-9]\d*)(?:-([1-9]\d*))?:\s*(\S.*)$/s.exec(value) ?? [];
    if (!path || !body)
      throw new InvalidArgumentError(
        'Give a file, a line and a comment, as in "src/cart.ts:12-14: Round this"',
      );
    return [...earlier, { path, side, line: Number(line), endLine: Number(endLine ?? line), body }];
  };

interface CommentFlags {
  line?: LineComment[];
  oldLine?: LineComment[];
}

export function addRequestChanges(kanban: Command): void {
  kanban
    .command('request-changes <id> [reason]')
    .description('send work that is in review back to its agent; with comments on lines, finished work too')
    .option(
      '--line <file:line: text>',
      'comment on a line, or on lines such as 12-14; may be repeated',
      commentsOn('new'),
    )
    .option(
      '--old-line <file:line: text>',
      'the same for a line as it was before the change',
      commentsOn('old'),
    )
    .hook('preAction', (command) => {
      const { line, oldLine } = command.opts<CommentFlags>();
      if (command.args.length === 1 && !line && !oldLine) command.error('Give a reason, or --line');
    })
    .action(
      change(({ call }, id: string, reason: string | undefined, { line = [], oldLine = [] }: CommentFlags) =>
        line.length + oldLine.length > 0
          ? call('task.sendReview', { id, note: reason, comments: [...line, ...oldLine] })
          : call('task.requestChanges', { id, reason: reason ?? '' }),
      ),
    );
}

/** Null once it has been stopped. */
function untilDev(cli: Cli, id: string, leaves: DevServer['state']): Promise<DevServer | null> {
  return new Promise((resolve, reject) => {
    const look = (): void =>
      void cli.call('dev.show', { id }).then(({ server }) => {
        if (server?.state === leaves) return;
        stopListening();
        resolve(server);
      }, reject);
    const stopListening = cli.on((event) => {
      if (event.type === 'reconnected' || (event.type === 'dev.changed' && event.task === id)) look();
    });
    look();
  });
}

async function dev(cli: Cli, id: string, { stop }: { stop?: boolean }): Promise<void> {
  if (stop) {
    const result = await cli.call('dev.stop', { id });
    return cli.print(result, result.stopped ? 'Stopped.' : `The dev command of ${id} was not running.`);
  }
  cli.onInterrupt(async () => void (await cli.call('dev.stop', { id })));
  note(`Running ${(await cli.call('dev.start', { id })).command}. Ctrl-C stops it.`);
  let server = await untilDev(cli, id, 'starting');
  if (server?.state === 'ready') {
    cli.print({ url: server.url }, server.url);
    server = await untilDev(cli, id, 'ready');
  }
  if (server?.state !== 'ended') return note('Stopped.');
  note(server.output.trimEnd());
  throw new Error(
    `The dev command ended${server.exitCode === null ? '' : ` with exit code ${server.exitCode}`}.`,
  );
}

async function pullRequest(cli: Cli, id: string): Promise<void> {
  const { problem, ...pushed } = await cli.call('task.pullRequest', { id });
  const { url, opened, branch, remote } = pushed;
  if (problem) note(problem.en);
  const link = url && (opened ? `Pull request: ${url}` : `Open the pull request here: ${url}`);
  cli.print(pushed, [`Pushed ${branch} to ${remote}.`, link].filter(Boolean).join('\n'));
}

export function addReviewCommands(kanban: Command): void {
  kanban
    .command('diff <id>')
    .description('print what it changed')
    .option('--stat', 'only name the files')
    .option('--new', 'only what is new since you last reviewed it')
    .action(action(diff));
  kanban
    .command('dev <id>')
    .description('run its project’s dev command in its workspace, and print the link')
    .option('--stop', 'stop one that is running')
    .action(action(dev));
  kanban
    .command('pr <id>')
    .description('push its branch and open a pull request')
    .action(action(pullRequest));
}
