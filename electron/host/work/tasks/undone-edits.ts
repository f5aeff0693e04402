// An agent that goes on remembers having made its edits, so it has to hear of an undo or a redo.
import { runsOf } from '#host/state/board/run-records.ts';
import { eventsOf } from '#host/state/board/tasks.ts';
import { changedFiles } from '#host/state/changes/changes.ts';
import type { Board } from '#host/state/databases/board.ts';
import type { BriefPart } from '#host/work/context.ts';
import type { TaskEvent } from '#shared/board.ts';
import { atMost, listOf, paragraphs } from '#shared/text.ts';
import type { ChangedFile } from '#shared/workspace.ts';

const MOST_NAMED = 50;

function linesOf(files: ChangedFile[]): string[] {
  const lines = files.map(({ path, kind, from }) => `${path} (${from ? `moved from ${from}` : kind})`);
  return atMost(lines, MOST_NAMED);
}

function describeUndos(board: Board, task: string, events: TaskEvent[]): string {
  const files = changedFiles(board, task);
  const since = runsOf(board, task).findLast(({ outcome }) => outcome)?.startedAt ?? 0;
  const redone = new Set(
    events.flatMap(
      ({ kind, createdAt, detail }) => (kind === 'redone' && createdAt >= since && detail?.split(', ')) || [],
    ),
  );
  const gone = files.filter(({ state }) => state === 'undone');
  const back = files.filter(({ state, path }) => state === 'applied' && redone.has(path));
  return paragraphs(
    '## The person has used undo on this task',
    listOf('These edits are gone, and the files are as they were before them', linesOf(gone)),
    listOf('These edits had been undone, and are back', linesOf(back)),
    gone.length > 0
      ? 'Any other edit of the task is in place. Read a file before you rely on it, and make an undone edit again only if what you are now asked needs it.'
      : 'Every edit of the task is in place.',
  );
}

export function undoParts(board: Board, task: string): BriefPart[] {
  const events = eventsOf(board, task).filter(({ kind }) => kind === 'undone' || kind === 'redone');
  const last = events.at(-1);
  return last
    ? [{ key: `undo:${last.id}`, essential: true, text: () => describeUndos(board, task, events) }]
    : [];
}
