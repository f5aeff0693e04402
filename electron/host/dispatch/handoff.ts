import type { TaskRun } from '#shared/board.ts';
import { listOf, paragraphs } from '#shared/text.ts';
import type { Board } from '../board/board.ts';
import type { Card } from '../board/cards.ts';
import { runsOf } from '../board/run-records.ts';
import { filesLeftBy } from './workspace-files.ts';

export const lastHandIn = (board: Board, task: string): TaskRun | undefined =>
  runsOf(board, task).findLast(({ role, outcome }) => role === 'work' && outcome === 'completed');

export function describeHandoff(board: Board, card: Card): string {
  const run = lastHandIn(board, card.id);
  const files = new Set([...(run?.artifacts ?? []), ...filesLeftBy(board, card)]);
  return paragraphs(
    `## Handoff from ${card.id}: ${card.title} (${card.assignee ?? 'the person'})`,
    card.summary ?? 'It was marked done with no summary.',
    run?.metadata && `Metadata: ${JSON.stringify(run.metadata)}`,
    card.workspace && `Its workspace: ${card.workspace}`,
    listOf('Its files', [...files]),
  );
}
