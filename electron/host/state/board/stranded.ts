// A task that waits for one which was archived unfinished would wait for ever, so the person is asked about it.
import type { Board } from '#host/state/databases/board.ts';
import { addItem, closeItem, openItemOn } from '#host/state/inbox/items.ts';
import { STRANDED_ANSWERS } from '#shared/inbox.ts';
import { readTask, unfinishedParentsOf } from './tasks.ts';

/** Keeps a card's question true to its status and its parents. */
export function askIfStranded(board: Board, id: string): void {
  const { status, assignee } = readTask(board, id);
  const parents = status === 'todo' ? unfinishedParentsOf(board, id) : [];
  const parent = parents.find((it) => it.status === 'archived');
  const item = openItemOn(board, id);
  if (item?.kind === 'question' && item.detail.archivedParent) {
    if (item.detail.archivedParent === parent?.id) return;
    closeItem(board, item.id, null);
  }
  if (!parent) return;
  const phrase = {
    en: `This task waits for “${parent.title}”, which was archived unfinished.`,
    zh: `这个任务在等待“${parent.title}”，但后者未完成就被归档了。`,
  };
  addItem(board, {
    kind: 'question',
    task: id,
    profile: assignee,
    session: null,
    message: phrase.en,
    choices: Object.values(STRANDED_ANSWERS).map(({ en }) => en),
    detail: { phrase, archivedParent: parent.id },
  });
}
