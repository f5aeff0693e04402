import type { HostEvent } from '#shared/api/events.ts';
import type { Cli } from '../action.ts';
import { note } from '../output.ts';
import { warnOfFallback } from '../sandbox.ts';
import { requireNamedBoard } from './named-board.ts';
import type { Progress } from './progress.ts';
import { eventLine, taskTable } from './text.ts';

/** It comes from a run that goes on, and so cannot be the last. */
const isStep = (event: HostEvent): boolean =>
  event.type === 'activity.changed' ? event.activity !== null : /^(message|call|usage)\./.test(event.type);

/** Resolves when nothing can move. The board is asked again after each burst of events, and never otherwise. */
async function standstill(cli: Cli, progress: Progress): Promise<void> {
  let changed = Promise.withResolvers<void>();
  let left = false;
  let fault: Error | undefined;
  const stopListening = cli.on((change) => {
    if (change.type === 'task.event') progress.line(eventLine(change.event, change.task));
    if (change.type === 'storage.failed') fault = new Error(change.reason.en);
    if (progress.update ? change.type !== 'message.progress' : !isStep(change)) changed.resolve();
  });
  const leave = (): void => {
    left = true;
    stopListening();
    progress.end();
  };
  cli.onInterrupt(() => {
    leave();
    throw new Error('Interrupted; `troupe kanban run` takes the work up again.');
  });

  try {
    for (;;) {
      changed = Promise.withResolvers();
      const state = await cli.call('board.state', {});
      if (fault) throw fault;
      if (!state.moving) return;
      if (progress.update) {
        const running = await cli.call('task.list', { status: 'running' });
        const activities = await cli.call('activity.list', {});
        if (!left) progress.update({ state, running, activities });
      }
      await changed.promise;
    }
  } finally {
    leave();
  }
}

export async function workBoard(cli: Cli): Promise<void> {
  await requireNamedBoard(cli);
  const { showProgress } = await import('./progress.ts');
  const progress = showProgress(cli.json);
  // Not one after the other, or the first events would pass unseen during the probe.
  await Promise.all([warnOfFallback(cli, undefined, progress.warn), standstill(cli, progress)]);
  const tasks = await cli.call('task.list', { board: cli.namedBoard });
  const waiting = tasks.filter(
    ({ status, merge }) => status !== 'done' || merge?.state === 'queued' || merge?.state === 'returned',
  );
  const open = waiting.length;
  if (open === 0) {
    cli.print({ open: 0, tasks }, tasks.length > 0 ? 'Every task is done.' : 'The board is empty.');
    return;
  }
  cli.print({ open, tasks }, `\n${taskTable(waiting)}`);
  const count = open === 1 ? '1 task' : `${open} tasks`;
  note(`${count} cannot move without you; \`troupe kanban list\` and \`troupe inbox list\` say why.`);
  process.exitCode = 1;
}
