// An unfinished task arrives blocked, since its old home may still be working on it.
import { PERSON } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { Board } from '../board/board.ts';
import { unblockCard } from '../board/steer.ts';

/** A paused task is known by its reason, so these words are stored data and do not change. */
export const PAUSED = {
  hermes: {
    en: 'Imported from Hermes, and paused. Unblock it to start it here.',
    zh: '从 Hermes 导入，已暂停。让它继续即可在这里开始。',
  },
  archive: {
    en: 'Imported from an archive, and paused. Unblock it to go on with it here.',
    zh: '从归档导入，已暂停。让它继续即可在这里接着做。',
  },
} satisfies Record<string, Phrase>;

export function startPausedTasks(board: Board): string[] {
  const ids = board.db.column<string>(
    "SELECT id FROM tasks WHERE status = 'blocked' AND blocked_reason IN (?, ?) ORDER BY position",
    JSON.stringify(PAUSED.hermes),
    JSON.stringify(PAUSED.archive),
  );
  for (const id of ids) unblockCard(board, id, PERSON, {});
  return ids;
}
