import type { ReactNode } from 'react';
import type { Params } from '#shared/api/index.ts';
import type { Cap } from '#shared/budget.ts';
import { useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { useTitles } from '../task-titles.ts';
import { nameOf } from '../team/Agent.tsx';
import { t } from './strings.ts';
import { shareText } from './words.ts';

const NEARLY = 0.8;

export function Meter({ share }: { share: number }): ReactNode {
  return (
    <span aria-hidden className="block h-1.5 overflow-hidden rounded-full bg-line">
      <span
        className={`block h-full ${share < NEARLY ? 'bg-accent' : 'bg-attention'}`}
        style={{ width: `${share * 100}%` }}
      />
    </span>
  );
}

function Gauge({ cap }: { cap: Cap }): ReactNode {
  const { scope, of, unpriced, spent, limit } = cap;
  const name = useTitles(scope === 'agent' ? nameOf(of) : of);
  return (
    <li className="space-y-1">
      <p className="flex justify-between gap-3 text-xs">
        <span className="truncate">{t(`cap_${unpriced ? 'unpriced' : scope}`, { of: name })}</span>
        <span className="shrink-0 text-dim">{shareText(cap)}</span>
      </p>
      <Meter share={spent / limit} />
    </li>
  );
}

/** How much is gone of each cap over a task, an agent or the team, and which of them cannot hold. */
export function Caps(over: Params<'budget.state'>): ReactNode {
  const { data } = useHostQuery('budget.state', over, [
    'usage.changed',
    'profiles.changed',
    'inbox.changed',
    'task.event',
  ]);
  return (
    <ul aria-label={t('budget')} className="col-span-full space-y-2.5 empty:hidden">
      {data?.caps.map((cap) => (
        <Gauge key={`${cap.scope} ${cap.of} ${cap.unit}`} cap={cap} />
      ))}
      {data?.warnings.map((warning) => (
        <li key={warning.en} className="text-xs text-attention">
          {say(warning)}
        </li>
      ))}
    </ul>
  );
}
