// A task that was made from a chat reports back into it.
import { Refusal } from '#shared/refusal.ts';
import { paragraphs } from '#shared/text.ts';
import type { Board } from '../board/board.ts';
import { readCard } from '../board/cards.ts';
import { sendToChat } from '../chat/send.ts';
import type { Host } from '../host.ts';
import { hasSession } from '../sessions/sessions.ts';
import { newsOf } from './news.ts';

/** Tells a chat that a task has finished or is stuck, once for each such end, and has its agent answer. */
export function reportToChat(host: Host, task: string, chat: { profile: string; session: string }): void {
  const card = readCard(host.board, task);
  for (const news of newsOf(host.board, card)) {
    const heading = `# Task ${task} is ${card.completedAt ? 'done' : card.status}: ${card.title}`;
    const text = paragraphs(
      heading,
      news.text(),
      'This chat asked for the task. Tell the person what came of it.',
    );
    sendToChat(host, chat, { text, origin: 'runtime' }, `${chat.session}:${news.key}`);
  }
}

/** Has a task that no chat made report into one all the same. The chat is one of the task's maker's. */
export function reportInto({ db }: Board, task: string, session: string): void {
  db.run('INSERT INTO lineage (task, origin, chat) VALUES (?, ?, ?)', task, task, session);
}

/** The board marks a report as owed when the card moves, so one that a crash cut off is still made. */
export function makeOwedReports(host: Host): void {
  const owed = host.db.all<{ task: string; profile: string; session: string }>(
    'SELECT task, created_by AS profile, chat AS session FROM lineage JOIN tasks ON id = task WHERE unreported',
  );
  for (const { task, ...chat } of owed) {
    if (host.leaving || host.released.has(chat.profile)) continue;
    try {
      if (host.profiles.has(chat.profile) && hasSession(host.sessions.of(chat.profile), chat.session))
        reportToChat(host, task, chat);
      host.db.run('UPDATE lineage SET unreported = 0 WHERE task = ?', task);
    } catch (error) {
      // Such as an agent with no model: the report is made when that has been mended.
      if (!(error instanceof Refusal)) host.fault(error);
    }
  }
}
