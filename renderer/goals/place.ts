import type { HostEvent } from '#shared/api/events.ts';
import { navigate } from '../navigation.ts';

export const openGoal = (goal?: string): void => navigate({ screen: 'goals', goal });

/** A goal's cost grows with each reply, which is stored before any of its calls has moved. */
export const outdatesGoals = (event: HostEvent): boolean =>
  event.type === 'message.stored'
    ? event.message.role === 'assistant' && event.message.calls.every(({ state }) => state === 'queued')
    : event.type === 'tasks.changed' || event.type === 'board.changed';
