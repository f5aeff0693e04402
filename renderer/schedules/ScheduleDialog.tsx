import { type ReactNode, useState } from 'react';
import type { Schedule } from '#shared/api/schedules.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { host, useHostQuery } from '../host.ts';
import { language, say } from '../i18n.ts';
import { ProjectField } from '../projects/pickers.tsx';
import { agentOptions } from '../team/store.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input, Textarea } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Select } from '../ui/Select.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './strings.ts';
import { describeTiming, PRESETS } from './timing.ts';

type Draft = Pick<
  Schedule,
  'profile' | 'name' | 'prompt' | 'schedule' | 'timezone' | 'ifMissed' | 'session' | 'project'
>;

interface PartProps {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
}

const blank = (): Draft => ({
  profile: DEFAULT_PROFILE,
  name: '',
  prompt: '',
  schedule: '0 9 * * 1-5',
  timezone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  ifMissed: 'run',
  session: null,
  project: null,
});

const formatIn = (timeZone: string, time: number): string =>
  new Date(time).toLocaleString(language(), {
    timeZone: timeZone.trim() || undefined,
    weekday: 'short',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });

function Timing({ draft: { schedule, timezone }, change }: PartProps): ReactNode {
  const { data, error } = useHostQuery('schedule.preview', { schedule, timezone });
  const times = data?.slice(0, 3).map((time) => formatIn(timezone, time));
  return (
    <div className="space-y-2">
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('when')}>
          <Input
            className="font-mono"
            value={schedule}
            onChange={(event) => change({ schedule: event.target.value })}
          />
        </Field>
        <Field label={t('timezone')}>
          <Input
            list="time-zones"
            value={timezone}
            onChange={(event) => change({ timezone: event.target.value })}
          />
        </Field>
        <datalist id="time-zones">
          {Intl.supportedValuesOf('timeZone').map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </datalist>
      </div>
      <div className="flex flex-wrap gap-1">
        {PRESETS.map((value) => (
          <Button
            key={value}
            variant="ghost"
            className="text-xs"
            aria-pressed={value === schedule}
            onClick={() => change({ schedule: value })}
          >
            {describeTiming(value)}
          </Button>
        ))}
      </div>
      <p className="text-xs text-dim">{t('whenHint')}</p>
      <p role="status" className={`min-h-4.5 text-xs wrap-anywhere ${error ? 'text-danger' : 'text-good'}`}>
        {error ? say(error) : times && t('preview', { times: times.join(' · ') })}
      </p>
    </div>
  );
}

function Delivery({ draft: { profile, session }, change }: PartProps): ReactNode {
  const { data: chats = [] } = useHostQuery('session.list', { profile, source: 'chat' });
  return (
    <Field label={t('deliver')}>
      <Select
        value={session ?? 'none'}
        onChange={(value) => change({ session: value === 'none' ? null : value })}
        options={[
          { value: 'none', label: t('notification') },
          ...chats.map(({ id, title }) => ({ value: id, label: t('chat', { title }) })),
        ]}
      />
    </Field>
  );
}

function ScheduleDialog({ editing, close }: { editing?: Schedule; close: () => void }): ReactNode {
  const [draft, setDraft] = useState<Draft>(editing ?? blank);
  const change = (changes: Partial<Draft>): void => setDraft({ ...draft, ...changes });
  const ready = draft.prompt.trim() !== '';
  const form = useSubmit(ready, async () => {
    const { profile, name, prompt, schedule, timezone, ifMissed, session, project } = draft;
    const fields = { profile, name, prompt, schedule, timezone, ifMissed, session, project };
    await (editing
      ? host.call('schedule.edit', { id: editing.id, ...fields })
      : host.call('schedule.create', fields));
    close();
  });

  return (
    <FormDialog title={t(editing ? 'edit' : 'add')} form={form} action={t('save')} onClose={close}>
      <Field label={t('prompt')}>
        <Textarea
          className="min-h-16"
          value={draft.prompt}
          onChange={(event) => change({ prompt: event.target.value })}
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('agent')}>
          <Select
            value={draft.profile}
            onChange={(profile) => change({ profile, session: null })}
            options={agentOptions()}
          />
        </Field>
        <Field label={t('name')}>
          <Input value={draft.name} onChange={(event) => change({ name: event.target.value })} />
        </Field>
      </div>
      <ProjectField
        value={draft.project}
        onChange={(project) => change({ project: project?.name ?? null })}
      />
      <Timing draft={draft} change={change} />
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('ifMissed')}>
          <Select
            value={draft.ifMissed}
            onChange={(ifMissed) => change({ ifMissed })}
            options={(['run', 'skip'] as const).map((value) => ({ value, label: t(value) }))}
          />
        </Field>
        <Delivery draft={draft} change={change} />
      </div>
    </FormDialog>
  );
}

export const openSchedule = (editing?: Schedule): void =>
  showOverlay((close) => <ScheduleDialog editing={editing} close={close} />);
