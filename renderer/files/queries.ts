import type { HostEvent } from '#shared/api/events.ts';
import type { Approval } from '#shared/board.ts';
import type { Deliverable, Receipt, TaskFiles, TurnChanges } from '#shared/workspace.ts';
import { type Query, useHostQuery } from '../host.ts';

export const concernsTask = (id: string, event: HostEvent): boolean =>
  event.type === 'tasks.changed' && event.tasks.some((task) => task.id === id);

/** The agent goes back to thinking after each of its tool calls, any of which may have written a file. */
const steps = (id: string, event: HostEvent): boolean =>
  event.type === 'activity.changed' &&
  event.activity?.task === id &&
  event.activity.doing.kind === 'thinking';

export const useReceipt = (id: string): Query<Receipt> =>
  useHostQuery('task.receipt', { id }, (event) => concernsTask(id, event));

interface Chat {
  profile: string;
  session: string;
}

export const filesOfChat =
  ({ profile, session }: Chat) =>
  (event: HostEvent): boolean =>
    event.type === 'session.files' && event.profile === profile && event.session === session;

export const useTurnChanges = (chat: Chat): Query<TurnChanges[]> =>
  useHostQuery('session.changes', chat, filesOfChat(chat));

export const useFiles = (id: string): Query<TaskFiles> =>
  useHostQuery('task.files', { id }, (event) => concernsTask(id, event) || steps(id, event));

export const useDeliverables = (id: string): Deliverable[] =>
  useHostQuery('task.deliverables', { id }, (event) => concernsTask(id, event)).data ?? [];

export const useApprovals = (id: string): Approval[] =>
  useHostQuery('task.approvals', { id }, (event) => concernsTask(id, event)).data ?? [];
