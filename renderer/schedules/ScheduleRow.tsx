import { Ellipsis, History, Pencil, Play, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schedule } from '#shared/api/schedules.ts';
import { gistOf } from '#shared/gist.ts';
import { triggerOf } from '#shared/schedule.ts';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { navigate } from '../navigation.ts';
import { useProfile } from '../team/store.ts';
import { Avatar } from '../ui/Avatar.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { confirm } from '../ui/overlay.tsx';
import { Switch } from '../ui/Switch.tsx';
import { FiringChip, showHistory, spentText } from './History.tsx';
import { editSchedule } from './ScheduleDialog.tsx';
import { t } from './strings.ts';
import { describeTrigger, formatIn } from './timing.ts';

const CHIPS = 3;

async function remove({ id, name }: Schedule): Promise<void> {
  const question = {
    title: t('removeTitle', { name }),
    description: t('removeHint'),
    action: t('remove'),
    danger: true,
  };
  if (await confirm(question)) await perform('schedule.remove', { id });
}

function nextText({ schedule, timezone, nextAt, paused, firings }: Schedule): string {
  if (nextAt) return t('next', { time: formatIn(timezone, nextAt) });
  if (paused) return t('paused');
  if (triggerOf(schedule) !== 'time') return '';
  return t(firings.some(({ outcome }) => outcome === 'fired' || outcome === 'skipped') ? 'over' : 'neverRan');
}

function Address({ path, profile }: { path: string; profile: string }): ReactNode {
  const api = useHostQuery('gateway.status', {}, ['gateway.changed', 'profiles.changed']).data?.api;
  if (!api) return null;
  const address = `${api.url ?? ''}${path}`;
  return api.url && api.profiles.includes(profile) ? (
    <div className="flex items-center gap-1">
      <code className="truncate text-xs select-text">{address}</code>
      <CopyButton text={address} label={t('copyAddress')} />
    </div>
  ) : (
    <div className="flex items-center gap-2">
      <p className="text-attention">{t('needsApi')}</p>
      <Button onClick={() => navigate({ screen: 'channels' })}>{t('openChannels')}</Button>
    </div>
  );
}

/** Whatever it runs or may change is in sight, since it may have come from an agent or an archive. */
function Terms({ schedule: { condition, checks, workspace } }: { schedule: Schedule }): ReactNode {
  const terms = [
    [t('onlyIf'), condition],
    [t('worksIn'), workspace?.replace(/^\w+:/, '')],
    [t('checked'), checks.join('\n')],
  ];
  return terms
    .filter(([, value]) => value)
    .map(([label, value]) => (
      <p key={label} className="flex gap-2 text-xs text-dim">
        <span className="shrink-0">{label}</span>
        <code className="whitespace-pre-wrap wrap-anywhere">{value}</code>
      </p>
    ));
}

export function ScheduleRow({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, name, prompt, paused, timezone, url, firings, lastResult } = schedule;
  const profile = useProfile(schedule.profile);
  const spent = spentText(schedule.spent);
  const error = firings[0]?.error;
  const facts = [
    profile?.displayName ?? t('noAgent', { name: schedule.profile }),
    schedule.project,
    describeTrigger(schedule),
    nextText(schedule),
    spent && t('spent', { amount: spent }),
  ];
  return (
    <li className="space-y-2 rounded-lg border bg-card p-3">
      <div className="flex items-center gap-2.5">
        {profile && <Avatar profile={profile} size="lg" />}
        <div className="min-w-0 flex-1">
          <h2 className="truncate font-semibold">{name}</h2>
          <p className="text-xs wrap-anywhere text-dim">{facts.filter(Boolean).join(' · ')}</p>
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
          <MenuItem icon={Pencil} onSelect={() => editSchedule(schedule)}>
            {t('edit')}
          </MenuItem>
          <MenuItem icon={Trash2} danger onSelect={() => void remove(schedule)}>
            {t('remove')}
          </MenuItem>
        </Menu>
      </div>
      {prompt !== name && <p className="line-clamp-2 wrap-anywhere text-dim">{prompt}</p>}
      <Terms schedule={schedule} />
      {url && profile && <Address path={url} profile={profile.name} />}
      {error && <p className="line-clamp-3 wrap-anywhere text-danger">{say(error)}</p>}
      {lastResult && (
        <div className="rounded-md bg-well p-2">
          <p className="text-xs text-dim">
            {t('lastResult', { time: formatIn(timezone, lastResult.dueAt) })}
          </p>
          <p className="line-clamp-3 wrap-anywhere">{gistOf(lastResult.summary ?? '')}</p>
        </div>
      )}
      {firings.length > 0 && (
        <div role="group" aria-label={t('history')} className="flex flex-wrap items-center gap-1.5">
          {firings.slice(0, CHIPS).map((firing) => (
            <FiringChip key={firing.id} firing={firing} zone={timezone} />
          ))}
          <Button variant="ghost" icon={History} className="ml-auto" onClick={() => showHistory(schedule)}>
            {t('allHistory')}
          </Button>
        </div>
      )}
    </li>
  );
}
