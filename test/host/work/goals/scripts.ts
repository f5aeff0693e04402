import type { ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import { calls } from '#test/support/team.ts';

/** The ids of the tasks that this conversation has made, oldest first. */
export const madeIn = ({ messages }: ScriptedRequest): string[] =>
  messages.flatMap(({ role, text }) => (role === 'tool' && /^\{"id":"(t_\w+)"/.exec(text)?.[1]) || []);

export const ownId = ({ messages }: ScriptedRequest) => /^# Task (\w+)/.exec(messages[0]!.text)![1]!;
export const titleOf = ({ messages }: ScriptedRequest) => /^# Task \w+: (.*)/.exec(messages[0]!.text)?.[1];

export const make = (title: string, fields: object = {}) =>
  calls('kanban_create', { title, assignee: 'bob', ...fields });
export const waitForAll = (request: ScriptedRequest) => calls('kanban_wait', { task_ids: madeIn(request) });
export const resultsIn = ({ messages }: ScriptedRequest) =>
  messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
