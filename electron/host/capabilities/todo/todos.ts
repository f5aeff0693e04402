// A session's checklist. It is stored with the session, so it outlives a crash and a compaction.
import type { HostTools } from '#host/runs/tool.ts';
import { parseCall } from '#host/runs/tools/parse-call.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import { readValue, storeValue } from '#host/state/sessions/sessions.ts';
import { isOpen, type Todo, type todoTools as declarations } from '#shared/tools/todo.ts';

const BOXES: Record<Todo['status'], string> = {
  pending: '[ ]',
  in_progress: '[>]',
  completed: '[x]',
  cancelled: '[-]',
};

export const readTodos = (conversation: Conversation): Todo[] => readValue(conversation, 'todos') ?? [];

/** What a session has listed and neither finished nor dropped. */
export const openTodos = (conversation: Conversation): string[] =>
  readTodos(conversation)
    .filter(isOpen)
    .map(({ content }) => content);

export function storeTodos(conversation: Conversation, todos: Todo[]): void {
  const { profile, session } = conversation;
  storeValue(conversation, 'todos', conversation.mask(todos));
  conversation.announce({ type: 'todos.changed', profile, session });
}

/** For a history that has been cut short: the list is again the last one that was written in it. */
export function rewindTodos(conversation: Conversation): void {
  const lists = readMessages(conversation)
    .flatMap((message) => (message.role === 'assistant' ? message.calls : []))
    .filter(({ name, result }) => name === 'todo' && result && !result.isError)
    .map(parseCall)
    .map((call) => ('args' in call ? (call.args as { todos?: Todo[] }).todos : undefined));
  storeTodos(conversation, lists.findLast(Boolean) ?? []);
}

export const todoTools: HostTools<typeof declarations> = {
  todo({ run: { conversation } }, { todos }) {
    if (todos) storeTodos(conversation, todos);
    const lines = readTodos(conversation).map(({ content, status }) => `${BOXES[status]} ${content}`);
    return { text: lines.join('\n') || 'The list is empty.' };
  },
};
