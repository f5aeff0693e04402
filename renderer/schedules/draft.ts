import type { ScheduleSettings } from '#shared/api/schedules.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { BLANK_SCHEDULE, nameFrom, WATCH, WEBHOOK } from '#shared/schedule.ts';
import { t } from './strings.ts';
import { describeTiming } from './timing.ts';

export type Draft = Omit<ScheduleSettings, 'id' | 'creator' | 'paused' | 'nextAt' | 'createdAt'>;

export interface PartProps {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
}

export const usualTiming = (): string => describeTiming('0 9 * * 1-5');

export const blank = (): Draft => ({
  ...BLANK_SCHEDULE,
  profile: DEFAULT_PROFILE,
  name: '',
  prompt: '',
  schedule: usualTiming(),
  timezone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
});

/** A name that only repeats the prompt is shown as none. */
export const draftOf = (schedule: ScheduleSettings): Draft => ({
  ...schedule,
  name: schedule.name === nameFrom(schedule.prompt) ? '' : schedule.name,
});

export const TEMPLATES = ['digest', 'page', 'files', 'events'] as const;

export type Template = (typeof TEMPLATES)[number];

export function fromTemplate(template: Template): Draft {
  const when = {
    digest: describeTiming('30 8 * * 1-5'),
    page: describeTiming('0 * * * *'),
    files: WATCH,
    events: WEBHOOK,
  };
  return { ...blank(), name: t(template), prompt: t(`${template}Prompt`), schedule: when[template] };
}
