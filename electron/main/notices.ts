// The wording of notifications.
import type { Route } from '#shared/desktop.ts';
import { oneLine } from './one-line.ts';
import type { Say } from './preferences.ts';

export interface Notice {
  kind: 'done' | 'failed' | 'waiting';
  title: string;
  detail: string;
  route: Route;
}

const MAX_NAMED = 5;

function heading({ kind, title }: Notice, say: Say): string {
  const words = {
    done: say('Done: ', '已完成：'),
    failed: say('Failed: ', '失败：'),
    waiting: say('Needs you: ', '需要你：'),
  };
  return words[kind] + oneLine(title, 80);
}

/** One notification for a burst of notices. What needs the person comes first. */
export function wordBurst(notices: Notice[], say: Say): { title: string; body: string; route: Route } {
  const [only, second] = notices;
  if (only && !second)
    return { title: heading(only, say), body: oneLine(only.detail, 200), route: only.route };

  const urgent = notices.filter(({ kind }) => kind !== 'done');
  const done = notices.filter(({ kind }) => kind === 'done');
  const lines = [...urgent, ...done].slice(0, MAX_NAMED).map((notice) => heading(notice, say));
  const more = notices.length - lines.length;
  if (more > 0) lines.push(say(`and ${more} more`, `还有 ${more} 项`));
  const counts = [
    urgent.length > 0 && say(`${urgent.length} waiting for you`, `${urgent.length} 项等你处理`),
    done.length > 0 && say(`${done.length} done`, `${done.length} 项已完成`),
  ];
  return {
    title: counts.filter(Boolean).join(' · '),
    body: lines.join('\n'),
    route: { screen: urgent.length > 0 ? 'inbox' : 'board' },
  };
}
