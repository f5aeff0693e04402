import type { sessionApi } from '#shared/api/sessions.ts';
import { Refusal } from '#shared/refusal.ts';
import { forgetChat } from '../chat/turns.ts';
import type { Handlers } from '../handlers.ts';
import { toMarkdown } from '../history/markdown.ts';
import { searchHistory } from '../history/search.ts';
import { toShareGpt } from '../history/sharegpt.ts';
import { liveRun } from '../runs/run.ts';
import { readTodos } from '../todo/todos.ts';
import { readMessages } from './messages.ts';
import { readQueue } from './queue.ts';
import {
  conversationIn,
  deleteSession,
  listSessions,
  readSession,
  readValue,
  updateSession,
} from './sessions.ts';

export const sessionHandlers: Handlers<typeof sessionApi> = {
  'session.list': (host, { profile, source }) => listSessions(host.sessions.of(profile), source),

  'session.show'(host, { profile, session }) {
    const conversation = conversationIn(host.sessions.of(profile), session);
    return {
      session: readSession(conversation),
      messages: readMessages(conversation),
      queued: readQueue(conversation),
      draft: liveRun(host, conversation)?.draft ?? null,
    };
  },

  'session.todos': (host, { profile, session }) =>
    readTodos(conversationIn(host.sessions.of(profile), session)),

  'session.search': (host, { profile, ...search }) => searchHistory(host.sessions.of(profile), search),

  'session.export'(host, { profile, session, format }) {
    const conversation = conversationIn(host.sessions.of(profile), session);
    const write = format === 'markdown' ? toMarkdown : toShareGpt;
    const text = write(
      readSession(conversation),
      readMessages(conversation),
      readValue(conversation, 'prefix'),
    );
    return conversation.mask(text);
  },

  'session.rename': (host, { profile, session, title }) =>
    updateSession(conversationIn(host.sessions.of(profile), session), { title }),

  async 'session.delete'(host, { profile, session }) {
    const conversation = conversationIn(host.sessions.of(profile), session);
    const { task, state } = readSession(conversation);
    if (task && state !== 'idle') {
      throw new Refusal(
        `Task ${task} is still using this session. Finish or archive the task first.`,
        `任务 ${task} 仍在使用这段对话。请先完成或归档该任务。`,
      );
    }
    if (!task) await forgetChat(host, conversation);
    deleteSession(conversation);
    return null;
  },

  'activity.list': (host) => [...host.runs.values()].map((run) => run.activity),
};
