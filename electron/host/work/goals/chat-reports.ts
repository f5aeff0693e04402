// A task that was made from a chat reports back into it.
import { fitted } from '#host/base/utils/fit.ts';
import { roomIn } from '#host/runs/room.ts';
import { markReported, owedReports } from '#host/state/board/lineage.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { conversationAt } from '#host/state/context.ts';
import { isFiring } from '#host/state/schedules/firings.ts';
import { hasSession } from '#host/state/sessions/sessions.ts';
import { sendToChat } from '#host/work/chat/send.ts';
import type { WorkContext } from '#host/work/context.ts';
import { Refusal } from '#shared/refusal.ts';
import { paragraphs } from '#shared/text.ts';
import { newsOf } from './briefing.ts';

/** Tells a chat that a task has finished or is stuck, once for each such end, and has its agent answer. */
export function reportToChat(
  host: WorkContext,
  task: string,
  chat: { profile: string; session: string },
): void {
  const card = readTask(host.board, task);
  const conversation = conversationAt(host, chat);
  const whereabouts = `All of it is on the board, where the person can read it, and kanban_show gives it for ${task}.`;
  for (const news of newsOf(host.board, card)) {
    const heading = `# Task ${task} is ${card.completedAt ? 'done' : card.status}: ${card.title}`;
    const text = paragraphs(
      heading,
      ...fitted([conversation.mask(news.text())], roomIn(host.profiles, conversation), () => whereabouts),
      'This chat asked for the task. Tell the person what came of it.',
    );
    sendToChat(host, chat, { text, origin: 'runtime' }, `${chat.session}:${news.key}`);
  }
}

/** The board marks a report as owed when the card moves, so one that a crash cut off is still made. */
export function makeOwedReports(host: WorkContext): void {
  for (const { task, ...chat } of owedReports(host.board)) {
    // A firing's result is posted as it is.
    if (host.leaving || host.released.has(chat.profile) || isFiring(host.board, task)) continue;
    try {
      if (host.profiles.has(chat.profile) && hasSession(host.sessions.of(chat.profile), chat.session))
        reportToChat(host, task, chat);
      markReported(host.board, task);
    } catch (error) {
      // Such as an agent with no model: the report is made when that has been mended.
      if (!(error instanceof Refusal)) host.fault(error);
    }
  }
}
