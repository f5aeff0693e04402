import type { ReactNode } from 'react';
import { useHostQuery } from '../host.ts';
import { navigate } from '../navigation.ts';
import { Meter } from './Caps.tsx';
import { t } from './strings.ts';
import { shareText } from './words.ts';

/** In the sidebar: the team's daily cap that is nearest to being spent. */
export function SpentToday(): ReactNode {
  const { data } = useHostQuery('budget.state', {}, ['usage.changed', 'profiles.changed', 'inbox.changed']);
  const [cap] = (data?.caps ?? [])
    .filter(({ scope }) => scope === 'team')
    .toSorted((a, b) => b.spent / b.limit - a.spent / a.limit);
  if (!cap) return null;

  return (
    <button
      type="button"
      className="shrink-0 space-y-1 rounded-md px-2 py-1.5 text-xs text-dim hover:text-ink short:hidden"
      onClick={() => navigate({ screen: 'usage' })}
    >
      <span className="flex justify-between gap-2 whitespace-nowrap">
        {t('today')} <span className="truncate">{shareText(cap)}</span>
      </span>
      <Meter share={cap.spent / cap.limit} />
    </button>
  );
}
