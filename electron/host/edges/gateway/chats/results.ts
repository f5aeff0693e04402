// What tasks hand in, on its way to the chat that has the team's Inbox. No model is asked.
import { approvalsUnder } from '#host/state/board/approval.ts';
import { chatToldOf } from '#host/state/board/lineage.ts';
import { lastHandIn } from '#host/state/board/run-records.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { type Address, bindingOf, isSameChat } from '#host/state/channels/bindings.ts';
import { inboxChat, markResultsSent } from '#host/state/channels/inbox-chat.ts';
import { resultsAfter } from '#host/state/inbox/digest.ts';
import { reviewNotes } from '#shared/review-notes.ts';
import { paragraphs, shortened } from '#shared/text.ts';
import type { GatewayContext } from '../gateway.ts';
import { literal } from './literal.ts';
import { inChatLanguage, post, tell } from './outbox.ts';

const MOST_FILES = 10;
const LONGEST_SUMMARY = 12_000;

const filesOf = ({ board }: GatewayContext, task: string): string[] =>
  lastHandIn(board, task)?.artifacts ?? [];

export function sendHandedIn(host: GatewayContext, to: Address, task: string): void {
  const { workspace } = readTask(host.board, task);
  const paths = filesOf(host, task);
  for (const path of paths.slice(0, MOST_FILES)) post(host, to, { file: { workspace, path } });
  const more = paths.length - MOST_FILES;
  if (more > 0)
    tell(host, to, {
      en: `More files are on the task in Troupe: ${more}.`,
      zh: `Troupe 中的任务里还有 ${more} 个文件。`,
    });
}

function sendResult(host: GatewayContext, to: Address, { id, title, assignee, summary }: TaskRow): void {
  const asker = chatToldOf(host.board, id);
  // The chat that asked for a task is told of it there, and lacks only the files.
  const isTold = asker && isSameChat(to, bindingOf(host.db, asker));
  if (isTold && filesOf(host, id).length === 0) return;
  const heading = `**${inChatLanguage(host, { en: 'Done', zh: '已完成' })}** · ${literal(assignee ?? '')}\n${literal(title)}`;
  const words = [summary ?? '', inChatLanguage(host, reviewNotes(approvalsUnder(host.board, id)))];
  post(host, to, {
    text: paragraphs(heading, ...(isTold ? [] : words.map((it) => shortened(it, LONGEST_SUMMARY)))),
  });
  sendHandedIn(host, to, id);
}

/** They are read from the board's events, so what finished while no bot was connected is sent when one is. */
export function sendResults(host: GatewayContext): void {
  const to = inboxChat(host.db);
  if (!to) return;
  host.db.transaction(() => {
    const results = resultsAfter(host.board, to);
    for (const task of new Set(results.map((it) => it.task))) {
      const card = readTask(host.board, task);
      if (card.completedAt !== null) sendResult(host, to, card);
    }
    const last = results.at(-1);
    if (last) markResultsSent(host.db, last.event);
  });
}
