import type { ReactNode } from 'react';
import type { MemoryChange } from '#shared/memory.ts';
import { navigate } from '../navigation.ts';
import { TimeAgo } from '../ui/Time.tsx';
import { t } from './strings.ts';

function who(profile: string, { session, task, title }: MemoryChange): ReactNode {
  if (session === null) return t('byYou');
  if (title === null) return t('byDeleted');
  return (
    <button
      type="button"
      className="truncate text-accent hover:underline"
      onClick={() => navigate(task ? { screen: 'board', task } : { screen: 'chat', profile, session })}
    >
      {t(task ? 'byTask' : 'byChat', { title })}
    </button>
  );
}

/** Who made a change and when, with a link to the chat or task. */
export function Author({ profile, change }: { profile: string; change: MemoryChange | null }): ReactNode {
  return (
    <div className="mt-0.5 flex gap-1.5 text-xs text-dim">
      {change ? who(profile, change) : t('byHand')}
      {change && <span aria-hidden>·</span>}
      {change && <TimeAgo time={change.at} className="shrink-0" />}
    </div>
  );
}
