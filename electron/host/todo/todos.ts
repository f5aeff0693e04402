// A session's checklist. It is stored with the session, so it outlives a crash and a compaction.
import type { Todo, todoTools as declarations } from '#shared/tools/todo.ts';
import type { Conversation } from '../sessions/histories.ts';
import { readValue, storeValue } from '../sessions/sessions.ts';
import type { HostTools } from '../tools/host-tool.ts';

const BOXES: Record<Todo['status'], string> = {
  pending: '[ ]',
  in_progress: '[>]',
  completed: '[x]',
  cancelled: '[-]',
};

const readTodos = (conversation: Conversation): Todo[] => readValue(conversation, 'todos') ?? [];

/** What a session has listed and neither finished nor dropped. */
export const openTodos = (conversation: Conversation): string[] =>
  readTodos(conversation)
    .filter(({ status }) => status === 'pending' || status === 'in_progress')
    .map(({ content }) => content);

export const todoTools: HostTools<typeof declarations> = {
  todo({ run: { conversation } }, { todos }) {
    if (todos) storeValue(conversation, 'todos', todos);
    const lines = readTodos(conversation).map(({ content, status }) => `${BOXES[status]} ${content}`);
    return { text: lines.join('\n') || 'The list is empty.' };
  },
};
