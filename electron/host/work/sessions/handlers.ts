import type { Handlers } from '#host/base/handlers.ts';
import { readTodos } from '#host/capabilities/todo/todos.ts';
import { liveRun } from '#host/runs/run.ts';
import { guestSessionsOf } from '#host/state/channels/guests.ts';
import { conversationAt } from '#host/state/context.ts';
import { stopReportingTo } from '#host/state/schedules/schedules.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import { readQueue } from '#host/state/sessions/queue.ts';
import { searchHistory } from '#host/state/sessions/search.ts';
import {
  deleteSession,
  listSessions,
  readSession,
  readValue,
  updateSession,
} from '#host/state/sessions/sessions.ts';
import { forgetChat } from '#host/work/chat/turns.ts';
import type { WorkContext } from '#host/work/context.ts';
import { removeTemp } from '#host/workspaces/sandbox/caches.ts';
import type { sessionApi } from '#shared/api/sessions.ts';
import { Refusal } from '#shared/refusal.ts';
import { toMarkdown } from './markdown.ts';
import { toShareGpt } from './sharegpt.ts';

export const sessionHandlers: Handlers<typeof sessionApi, WorkContext> = {
  'session.list'(host, { profile, source }) {
    // What it said as a guest is read in the chat that called it.
    const asGuest = new Set(guestSessionsOf(host.board, profile));
    return listSessions(host.sessions.of(profile), source).filter(({ id }) => !asGuest.has(id));
  },

  'session.show'(host, at) {
    const conversation = conversationAt(host, at);
    return {
      session: readSession(conversation),
      messages: readMessages(conversation),
      queued: readQueue(conversation),
      draft: liveRun(host, conversation)?.draft ?? null,
      output: liveRun(host, conversation)?.output ?? null,
    };
  },

  'session.todos': (host, at) => readTodos(conversationAt(host, at)),

  'session.search': (host, { profile, ...search }) => searchHistory(host.sessions.of(profile), search),

  'session.export'(host, { profile, session, format }) {
    const conversation = conversationAt(host, { profile, session });
    const write = format === 'markdown' ? toMarkdown : toShareGpt;
    const text = write(
      readSession(conversation),
      readMessages(conversation),
      readValue(conversation, 'prefix'),
    );
    return conversation.mask(text);
  },

  'session.rename': (host, { profile, session, title }) =>
    updateSession(conversationAt(host, { profile, session }), { title }),

  async 'session.delete'(host, at) {
    const conversation = conversationAt(host, at);
    const { task, state } = readSession(conversation);
    if (task && state !== 'idle') {
      throw new Refusal(
        `Task ${task} is still using this session. Finish or archive the task first.`,
        `任务 ${task} 仍在使用这段对话。请先完成或归档该任务。`,
      );
    }
    if (!task) await forgetChat(host, conversation);
    await removeTemp(host.home, conversation.session);
    deleteSession(conversation);
    stopReportingTo(host.board, conversation);
  },

  'activity.list': (host) => [...host.runs.values()].map((run) => run.activity),
};
