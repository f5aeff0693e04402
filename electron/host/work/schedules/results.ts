// What follows a firing's end.
import { approvalsUnder } from '#host/state/board/approval.ts';
import { markReported, owedReports } from '#host/state/board/lineage.ts';
import { lastHandIn } from '#host/state/board/run-records.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { bindingOf, isSameChat } from '#host/state/channels/bindings.ts';
import { inboxChat } from '#host/state/channels/inbox-chat.ts';
import { conversationAt } from '#host/state/context.ts';
import { firingOf } from '#host/state/schedules/firings.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { appendReply, appendUser } from '#host/state/sessions/messages.ts';
import { markDelivered, wasDelivered } from '#host/state/sessions/queue.ts';
import { hasSession, readSession, updateSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { newsOf } from '#host/work/goals/briefing.ts';
import { backendOf, filesAt } from '#host/workspaces/targets/target.ts';
import type { Phrase } from '#shared/refusal.ts';
import { reviewNotes } from '#shared/review-notes.ts';
import { paragraphs } from '#shared/text.ts';

/** A chat app is sent the files themselves, unless they reach it anyway with the team's Inbox. */
function filesFor({ board, db, profiles }: WorkContext, chat: Conversation, task: string): string {
  const paths = lastHandIn(board, task)?.artifacts ?? [];
  const [app, inbox] = [bindingOf(db, chat), inboxChat(db)];
  const isSent =
    app && !(inbox && isSameChat(inbox, app)) && filesAt(backendOf(profiles, chat.profile)) !== 'remote';
  return paths.map((path) => (isSent ? `MEDIA:${path}` : `- \`${path}\``)).join('\n');
}

/** The agent's own summary, or why it is stuck. Nothing for a task that the person has set aside. */
function wordsOf(
  host: WorkContext,
  chat: Conversation,
  { id, summary, completedAt, blockedReason }: TaskRow,
): string {
  if (blockedReason) return (JSON.parse(blockedReason) as Phrase).en;
  if (!completedAt) return '';
  return paragraphs(summary, reviewNotes(approvalsUnder(host.board, id)).en, filesFor(host, chat, id));
}

function post(host: WorkContext, chat: Conversation, card: TaskRow): void {
  const [news] = newsOf(host.board, card);
  const text = wordsOf(host, chat, card);
  if (!news || !text || wasDelivered(chat, news.key)) return;
  chat.db.transaction(() => {
    markDelivered(chat, news.key);
    // Some models refuse a history in which two replies follow each other.
    appendUser(chat, {
      text: `Scheduled task ${card.id} is ${card.status}: ${card.title}`,
      origin: 'runtime',
    });
    appendReply(
      chat,
      chat.mask({ text, reasoning: '', calls: [], provider: '', model: '', usage: null }),
      () => '',
    );
    updateSession(chat, {});
  });
}

/** Puts each firing's result in its schedule's chat, with no model call. A chat in mid-turn gets it afterwards. */
export function postResults(host: WorkContext): void {
  for (const { task, profile, session } of owedReports(host.board)) {
    const firing = firingOf(host.board, task);
    if (!firing || host.leaving || host.released.has(profile)) continue;
    try {
      if (!firing.quiet && host.profiles.has(profile) && hasSession(host.sessions.of(profile), session)) {
        const chat = conversationAt(host, { profile, session });
        if (readSession(chat).state !== 'idle') continue;
        post(host, chat, readTask(host.board, task));
      }
      markReported(host.board, task);
    } catch (error) {
      host.fault(error);
    }
  }
}
