import { History as HistoryIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Firing, Schedule } from '#shared/api/schedules.ts';
import { gistOf } from '#shared/gist.ts';
import { useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { navigate } from '../navigation.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { formatCost } from '../ui/format.ts';
import { Gradually } from '../ui/Gradually.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { amountText } from '../usage/words.ts';
import { t } from './strings.ts';
import { formatIn } from './timing.ts';

const ATTENTION = 'bg-attention-soft text-attention';
const PLAIN = 'bg-well text-dim';

/** Nothing when no model was called. */
export const spentText = ({ cost, tokens }: Schedule['spent']): string =>
  cost !== null ? formatCost(cost) : tokens > 0 ? amountText('tokens', tokens) : '';

function standingOf({ outcome, count, status, quiet }: Firing): [text: string, tone: string] {
  if (outcome !== 'fired') return [t(outcome, { count }), outcome === 'skipped' ? PLAIN : ATTENTION];
  if (quiet) return [t('quiet'), PLAIN];
  if (status === 'done') return [t('done'), 'bg-good-soft text-good'];
  if (status === 'blocked') return [t('waits'), ATTENTION];
  return [t(status === 'archived' ? status : status === 'review' ? 'inReview' : 'open'), PLAIN];
}

/** One that has a task opens it. */
export function FiringChip({
  firing,
  zone,
  onOpen,
}: {
  firing: Firing;
  zone: string;
  onOpen?: () => void;
}): ReactNode {
  const { task, dueAt } = firing;
  const [standing, tone] = standingOf(firing);
  const [text, className] = [
    `${formatIn(zone, dueAt)} · ${standing}`,
    `rounded-md px-1.5 py-0.5 text-xs ${tone}`,
  ];
  if (task === null) return <span className={className}>{text}</span>;
  function open(id: string): void {
    onOpen?.();
    navigate({ screen: 'board', task: id });
  }
  return (
    <button type="button" className={`${className} hover:underline`} onClick={() => open(task)}>
      {text}
    </button>
  );
}

function History({
  schedule: { id, name, timezone },
  close,
}: {
  schedule: Schedule;
  close: () => void;
}): ReactNode {
  const query = useHostQuery('schedule.history', { id }, ['schedules.changed', 'task.event']);
  return (
    <Dialog wide title={t('historyOf', { name })} description={timezone} onClose={close}>
      <Loaded query={query}>
        {(firings) =>
          firings.length === 0 ? (
            <Empty icon={HistoryIcon} title={t('noHistory')} />
          ) : (
            <ul className="divide-y">
              <Gradually step={30}>
                {firings.map((firing) => (
                  <li key={firing.id} className="space-y-1 py-2">
                    <div className="flex items-center justify-between gap-3">
                      <FiringChip firing={firing} zone={timezone} onOpen={close} />
                      <span className="text-xs text-dim tabular-nums">{spentText(firing)}</span>
                    </div>
                    <p className="line-clamp-3 wrap-anywhere empty:hidden">
                      {firing.error ? say(firing.error) : gistOf(firing.summary ?? '')}
                    </p>
                  </li>
                ))}
              </Gradually>
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}

export const showHistory = (schedule: Schedule): void =>
  showOverlay((close) => <History schedule={schedule} close={close} />);
