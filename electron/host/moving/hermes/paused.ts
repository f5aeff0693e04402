// An unfinished task arrives blocked, since Hermes may still be working on it.
import { PERSON } from '#shared/profile.ts';
import type { Phrase } from '#shared/refusal.ts';
import type { Board } from '../../board/board.ts';
import { unblockCard } from '../../board/steer.ts';

export const PAUSED: Phrase = {
  en: 'Imported from Hermes, and paused. Unblock it to start it here.',
  zh: '从 Hermes 导入，已暂停。让它继续即可在这里开始。',
};

export function startPausedTasks(board: Board): string[] {
  const ids = board.db.column<string>(
    "SELECT id FROM tasks WHERE status = 'blocked' AND blocked_reason = ? ORDER BY position",
    JSON.stringify(PAUSED),
  );
  for (const id of ids) unblockCard(board, id, PERSON, {});
  return ids;
}
