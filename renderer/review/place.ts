import type { Route } from '#shared/desktop.ts';
import { navigate, useRoute } from '../navigation.ts';

let cameFrom: Route | undefined;

export function openReview(id: string): void {
  cameFrom = useRoute.getState();
  navigate({ screen: 'review', id });
}

export function closeReview(id: string): void {
  navigate(cameFrom ?? { screen: 'board', task: id });
  cameFrom = undefined;
}
