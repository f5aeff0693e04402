import type { Command } from 'commander';
import { change } from './change.ts';
import { addRequestChanges } from './review.ts';

export function addMoveCommands(kanban: Command): void {
  kanban
    .command('promote <id>')
    .description('turn an idea in triage into work')
    .action(change(({ call }, id: string) => call('task.promote', { id })));

  kanban
    .command('block <id> [reason]')
    .description('hold it until it is unblocked')
    .action(change(({ call }, id: string, reason: string | undefined) => call('task.block', { id, reason })));

  kanban
    .command('unblock <id> [note]')
    .description('let it go on, with a note for its agent')
    .action(change(({ call }, id: string, note: string | undefined) => call('task.unblock', { id, note })));

  kanban
    .command('stop <id>')
    .description('end its run, and block it')
    .action(change(({ call }, id: string) => call('task.stop', { id })));

  kanban
    .command('complete <id>')
    .description('mark it done yourself')
    .option('--summary <text>', 'the handoff that its children get')
    .action(
      change(({ call }, id: string, { summary }: { summary?: string }) =>
        call('task.complete', { id, summary }),
      ),
    );

  kanban
    .command('approve <id> [note]')
    .description('accept work that is in review')
    .action(change(({ call }, id: string, note: string | undefined) => call('task.approve', { id, note })));

  addRequestChanges(kanban);

  kanban
    .command('reopen <id> [note]')
    .description('have a done or archived task worked again')
    .action(change(({ call }, id: string, note: string | undefined) => call('task.reopen', { id, note })));

  kanban
    .command('archive <id>')
    .description('take it off the board; its files stay')
    .action(change(({ call }, id: string) => call('task.archive', { id })));
}
