import type { InboxItem } from '#shared/inbox.ts';
import { readCard } from '../board/cards.ts';
import { unblockCard } from '../board/steer.ts';
import { startTurn } from '../chat/turns.ts';
import type { Host } from '../host.ts';
import { hasSession } from '../sessions/sessions.ts';

/** Lets the task or the chat go on that was waiting for an item which has now been closed. */
export function goOnAfter(
  host: Host,
  { task, profile, session }: InboxItem,
  actor: string | null,
  said: { note?: string; answer?: string } = {},
): void {
  // A subagent's item is open while its task still runs.
  if (task && readCard(host.board, task).status === 'running') return;
  if (task) return unblockCard(host.board, task, actor, said);
  if (!profile || !session || !host.profiles.has(profile)) return;
  const history = host.sessions.of(profile);
  if (hasSession(history, session)) host.db.afterCommit(() => startTurn(host, { ...history, session }));
}
