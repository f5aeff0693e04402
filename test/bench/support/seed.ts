// Fills a home that nothing has open, through the host's own storage functions.
import { join } from 'node:path';
import { openDatabase } from '#host/base/storage/database.ts';
import { createTask } from '#host/state/board/edit.ts';
import { updateTask } from '#host/state/board/tasks.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { openBoard } from '#host/state/databases/board.ts';
import { historySchema } from '#host/state/databases/history-schema.ts';
import { appendReply, appendUser } from '#host/state/sessions/messages.ts';
import { createSession } from '#host/state/sessions/sessions.ts';
import { DEFAULT_BOARD } from '#shared/board.ts';
import type { Home } from './home.ts';

const WORDS = 'budget launch draft review invoice schema backup survey pricing roadmap cache outage'.split(
  ' ',
);

/** Twelve words that are everywhere, and one of a thousand that are not. */
const sentence = (n: number): string =>
  `The ${WORDS[n % 12]} needs a look before the ${WORDS[(n * 5 + 1) % 11]}, see ref${n % 1000}x.`;

const answer = (n: number): string =>
  `**${sentence(n)}**\n\n- ${sentence(n + 1)}\n- ${sentence(n + 2)}\n\n\`\`\`js\nconst total = ${n};\n\`\`\``;

/** Of every ten cards, seven are done, one is an idea, and one has no agent and holds up the last. */
export function seedBoard({ home }: Home, count: number): void {
  const db = openDatabase(join(home, 'kanban.db'), boardSchema);
  const board = openBoard(db, () => {});
  db.transaction(() => {
    let previous = '';
    for (let n = 0; n < count; n++) {
      const place = n % 10;
      const card = {
        board: DEFAULT_BOARD,
        title: `Task ${n}: ${WORDS[n % 12]}`,
        body: [n, n + 1, n + 2].map(sentence).join(' '),
        assignee: place === 8 ? null : 'ada',
        reviewer: null,
        priority: 0,
        maxRuntime: null,
        parents: place === 9 ? [previous] : [],
        triage: place === 7,
        workspaceKind: 'scratch' as const,
        workspace: null,
        workspaceFixed: 1 as const,
        repository: null,
      };
      previous = createTask(board, card, 'me');
      if (place < 7)
        updateTask(board, previous, { status: 'done', completedAt: Date.now(), summary: sentence(n) });
    }
  });
  db.close();
}

/** Ada's chats. Returns the last one's id. */
export function seedChats({ folderOf }: Home, chats: number, messagesEach: number): string {
  const db = openDatabase(join(folderOf('ada'), 'state.db'), historySchema);
  const history = { profile: 'ada', db, announce() {}, mask: <T>(value: T) => value };
  const reply = { reasoning: '', calls: [], provider: 'custom', model: 'scripted', usage: null };
  let last = '';
  db.transaction(() => {
    for (let chat = 0, n = 0; chat < chats; chat++) {
      const conversation = createSession(history, { title: `Chat ${chat}`, source: 'chat', task: null });
      for (let sent = 0; sent < messagesEach; sent += 2, n++) {
        appendUser(conversation, { text: sentence(n), origin: 'person' });
        appendReply(conversation, { ...reply, text: answer(n) }, () => '');
      }
      last = conversation.session;
    }
  });
  db.close();
  return last;
}
