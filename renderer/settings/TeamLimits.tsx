import type { ReactNode } from 'react';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { plainDigits } from '#shared/text.ts';
import { saveSetting, useProfileDetail } from '../profile/config.ts';
import { SavedField } from '../ui/SavedField.tsx';
import { Loaded } from '../ui/States.tsx';
import { LeadPicker } from './LeadPicker.tsx';
import { t } from './strings.ts';

/** Each setting, and how many of its stored units make one that is shown: times are shown in minutes. */
const LIMITS = [
  ['max_in_progress', 1],
  ['max_in_progress_per_profile', 1],
  ['failure_limit', 1],
  ['review_limit', 1],
  ['max_rounds', 1],
  ['max_cards', 1],
  ['check_limit', 1],
  ['check_timeout', 60],
  ['max_runtime', 60],
  ['stall_timeout', 60],
] as const;

interface LimitProps {
  name: (typeof LIMITS)[number][0];
  unit: number;
  saved: number | undefined;
}

function Limit({ name, unit, saved }: LimitProps): ReactNode {
  async function save(typed: string): Promise<void> {
    const text = plainDigits(typed);
    if (!/^([1-9]\d{0,5})?$/.test(text)) throw new Error(t('notACount'));
    await saveSetting(DEFAULT_PROFILE, `kanban.${name}`, Number(text) * unit || null);
  }
  const value = saved ? `${Math.ceil(saved / unit)}` : '';
  return <SavedField inline label={t(name)} hint={t(`${name}Hint`)} value={value} save={save} />;
}

export function TeamLimits(): ReactNode {
  const home = useProfileDetail(DEFAULT_PROFILE);
  return (
    <Loaded query={home}>
      {({ settings }) => (
        <>
          <LeadPicker saved={settings.kanban.orchestrator_profile} />
          {LIMITS.map(([name, unit]) => (
            <Limit key={name} name={name} unit={unit} saved={settings.kanban[name]} />
          ))}
        </>
      )}
    </Loaded>
  );
}
