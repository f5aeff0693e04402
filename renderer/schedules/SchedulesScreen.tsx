import { CalendarClock, Ellipsis, Pencil, Play, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Firing, Schedule } from '#shared/api/schedules.ts';
import { perform, useHostQuery } from '../host.ts';
import { navigate } from '../navigation.ts';
import { useProfile } from '../team/store.ts';
import { Avatar } from '../ui/Avatar.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { formatTime } from '../ui/format.ts';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { confirm } from '../ui/overlay.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { Switch } from '../ui/Switch.tsx';
import { openSchedule } from './ScheduleDialog.tsx';
import { t } from './strings.ts';
import { describeTiming } from './timing.ts';

const CHIP = 'rounded-md px-1.5 py-0.5 text-xs';

function FiringChip({ firing: { dueAt, outcome, count, task, status } }: { firing: Firing }): ReactNode {
  if (outcome !== 'fired' || task === null) {
    const text = t(outcome === 'missed' ? 'missed' : 'overlapped', { count });
    return (
      <span className={`${CHIP} bg-attention-soft text-attention`}>{`${formatTime(dueAt)} · ${text}`}</span>
    );
  }
  const state = status === 'done' || status === 'archived' ? status : status === 'blocked' ? 'waits' : 'open';
  const tone = { done: 'bg-good-soft text-good', waits: 'bg-attention-soft text-attention' }[state as string];
  return (
    <button
      type="button"
      className={`${CHIP} hover:underline ${tone ?? 'bg-well text-dim'}`}
      onClick={() => navigate({ screen: 'board', task })}
    >
      {`${formatTime(dueAt)} · ${t(state)}`}
    </button>
  );
}

async function remove({ id, name }: Schedule): Promise<void> {
  const question = {
    title: t('removeTitle', { name }),
    description: t('removeHint'),
    action: t('remove'),
    danger: true,
  };
  if (await confirm(question)) await perform('schedule.remove', { id });
}

function ScheduleRow({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, name, paused, nextAt, firings } = schedule;
  const profile = useProfile(schedule.profile);

  const facts = [
    profile?.displayName ?? schedule.profile,
    ...(schedule.project ? [schedule.project] : []),
    `${describeTiming(schedule.schedule)} (${schedule.timezone})`,
    nextAt ? t('next', { time: formatTime(nextAt) }) : t(paused ? 'paused' : 'over'),
  ];
  return (
    <li className="space-y-2 rounded-lg border bg-card p-3">
      <div className="flex items-center gap-2.5">
        {profile && <Avatar profile={profile} size="lg" />}
        <div className="min-w-0 flex-1">
          <h2 className="truncate font-semibold">{name}</h2>
          <p className="text-xs text-dim">{facts.join(' · ')}</p>
        </div>
        <Switch
          aria-label={t('active', { name })}
          checked={!paused}
          onChange={(on) => void perform('schedule.pause', { id, paused: !on })}
        />
        <Menu trigger={<IconButton icon={Ellipsis} label={t('more', { name })} />}>
          <MenuItem icon={Play} onSelect={() => void perform('schedule.run', { id })}>
            {t('runNow')}
          </MenuItem>
          <MenuItem icon={Pencil} onSelect={() => openSchedule(schedule)}>
            {t('edit')}
          </MenuItem>
          <MenuItem icon={Trash2} danger onSelect={() => void remove(schedule)}>
            {t('remove')}
          </MenuItem>
        </Menu>
      </div>
      {schedule.prompt !== name && <p className="line-clamp-2 wrap-anywhere text-dim">{schedule.prompt}</p>}
      {firings.length > 0 && (
        <div role="group" aria-label={t('history')} className="flex flex-wrap gap-1.5">
          {firings.map((firing) => (
            <FiringChip key={firing.id} firing={firing} />
          ))}
        </div>
      )}
    </li>
  );
}

export function SchedulesScreen(): ReactNode {
  const query = useHostQuery('schedule.list', {}, ['schedules.changed', 'task.event', 'profiles.changed']);
  return (
    <>
      <ScreenHeader title={t('title')}>
        <Button variant="primary" icon={Plus} className="ml-auto" onClick={() => openSchedule()}>
          {t('add')}
        </Button>
      </ScreenHeader>
      <Loaded query={query}>
        {(schedules) =>
          schedules.length === 0 ? (
            <Empty icon={CalendarClock} title={t('empty')} hint={t('emptyHint')} />
          ) : (
            <div className="overflow-y-auto">
              <ul className="mx-auto max-w-3xl space-y-3 p-5">
                {schedules.map((schedule) => (
                  <ScheduleRow key={schedule.id} schedule={schedule} />
                ))}
              </ul>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
