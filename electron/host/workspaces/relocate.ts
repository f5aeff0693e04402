import { join } from 'node:path';
import type { Board } from '../board/board.ts';
import { type Card, SELECT_CARDS, updateCard } from '../board/cards.ts';
import { runsOf } from '../board/run-records.ts';
import { pathWithin } from './layout.ts';

/**
 * A folder that Troupe has moved takes along the cards that work in it. Left behind, a card's next run would make
 * the old folder anew, and find none of its files there.
 */
export function relocateCards(board: Board, from: string, to: string): void {
  const { db } = board;
  const moved = (path: string): string => {
    const inner = pathWithin(from, path);
    return inner === null ? path : join(to, inner);
  };
  const cards = db.all<Card>(`${SELECT_CARDS} WHERE instr(coalesce(repository, workspace), ?) = 1`, from);
  db.transaction(() => {
    for (const { id, workspace, repository } of cards) {
      updateCard(board, id, {
        workspace: workspace && moved(workspace),
        repository: repository && moved(repository),
      });
      for (const run of runsOf(board, id))
        db.run(
          'UPDATE runs SET artifacts = ? WHERE id = ?',
          JSON.stringify(run.artifacts.map(moved)),
          run.id,
        );
    }
  });
}
