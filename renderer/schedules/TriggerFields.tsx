// What sets a schedule off.
import type { ReactNode } from 'react';
import { triggerOf, WATCH, watchedPath, WEBHOOK } from '#shared/schedule.ts';
import { useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Field } from '../ui/Field.tsx';
import { FolderInput } from '../ui/FolderInput.tsx';
import { Input } from '../ui/Input.tsx';
import { type PartProps, usualTiming } from './draft.ts';
import { t } from './strings.ts';
import { describeTiming, formatIn, PRESETS } from './timing.ts';

function Times({ draft: { schedule, timezone }, change }: PartProps): ReactNode {
  const { data, error } = useHostQuery('schedule.preview', { schedule, timezone });
  const times = data?.slice(0, 3).map((time) => formatIn(timezone, time));
  return (
    <div className="col-span-full space-y-2">
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('when')}>
          <Input value={schedule} onChange={(event) => change({ schedule: event.target.value })} />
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
      <p role="status" className={`min-h-4.5 text-xs wrap-anywhere ${error ? 'text-danger' : 'text-good'}`}>
        {error ? say(error) : times && t('preview', { times: times.join(' · ') })}
      </p>
      <div className="flex flex-wrap gap-1">
        {PRESETS.map(describeTiming).map((words) => (
          <Button
            key={words}
            variant="ghost"
            className="text-xs"
            aria-pressed={words === describeTiming(schedule)}
            onClick={() => change({ schedule: words })}
          >
            {words}
          </Button>
        ))}
      </div>
      <p className="text-xs text-dim">{t('whenHint')}</p>
    </div>
  );
}

export function TriggerFields({ draft, change }: PartProps): ReactNode {
  const trigger = triggerOf(draft.schedule);
  return (
    <div className="grid grid-cols-2 gap-3">
      <Choice<typeof trigger>
        label={t('trigger')}
        value={trigger}
        values={['time', 'watch', 'webhook']}
        show={(kind) => t(kind)}
        onChange={(kind) =>
          change({ schedule: { time: usualTiming(), watch: WATCH, webhook: WEBHOOK }[kind] })
        }
      />
      {trigger === 'time' && (
        <>
          <Choice<typeof draft.ifMissed>
            label={t('ifMissed')}
            value={draft.ifMissed}
            values={['run', 'skip']}
            show={(value) => t(value)}
            onChange={(ifMissed) => change({ ifMissed })}
          />
          <Times draft={draft} change={change} />
        </>
      )}
      {trigger === 'watch' && (
        <Field label={t('watched')} hint={t('watchedHint')} className="col-span-full">
          <FolderInput
            value={watchedPath(draft.schedule) ?? ''}
            onChange={(path) => change({ schedule: WATCH + path })}
          />
        </Field>
      )}
      {trigger === 'webhook' && <p className="col-span-full text-xs text-dim">{t('webhookHint')}</p>}
    </div>
  );
}
