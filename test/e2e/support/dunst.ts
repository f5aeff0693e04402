// Reads and clicks real notifications. The session bus starts dunst when it is first addressed.
import { execFileSync } from 'node:child_process';

const dunstctl = (...args: string[]): string => execFileSync('dunstctl', args, { encoding: 'utf8' });

export const shownCount = (): number => Number(dunstctl('count', 'displayed'));

export const clickNewest = (): void => void dunstctl('action', '0');

/** Dismisses what is shown, and returns every notification so far, newest first. */
export function notifications(): { summary: string; body: string }[] {
  dunstctl('close-all');
  const [history] = JSON.parse(dunstctl('history')).data as Record<'summary' | 'body', { data: string }>[][];
  return (history ?? []).map(({ summary, body }) => ({ summary: summary.data, body: body.data }));
}
