import type { HostEvent } from '#shared/api/events.ts';
import { navigate } from '../navigation.ts';

export const openGoal = (goal?: string): void => navigate({ screen: 'goals', goal });

export const GOAL_EVENTS: HostEvent['type'][] = ['tasks.changed', 'board.changed', 'usage.changed'];
