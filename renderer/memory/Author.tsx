import type { ReactNode } from 'react';
import type { MemoryChange } from '#shared/memory.ts';
import { navigate } from '../navigation.ts';
import { nameOf } from '../team/Agent.tsx';
import { TimeAgo } from '../ui/Time.tsx';
import { t } from './strings.ts';

function who({ profile, session, task, title }: MemoryChange): ReactNode {
  if (profile === null || session === null) return t('byYou');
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
export function Author({ change, isShared }: { change: MemoryChange | null; isShared: boolean }): ReactNode {
  return (
    <div className="mt-0.5 flex gap-1.5 text-xs text-dim">
      {isShared && change?.profile && <span className="shrink-0">{nameOf(change.profile)} ·</span>}
      {change ? who(change) : t(isShared ? 'byImport' : 'byHand')}
      {change && <span aria-hidden>·</span>}
      {change && <TimeAgo time={change.at} className="shrink-0" />}
    </div>
  );
}
