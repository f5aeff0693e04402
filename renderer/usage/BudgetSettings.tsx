import type { ReactNode } from 'react';
import { DEFAULT_DAILY_CAPS, parseCap, type Unit, UNITS } from '#shared/budget.ts';
import { DEFAULT_PROFILE, type ProfileDetail } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { USUAL_MAX_TURNS } from '#shared/settings.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { Section } from '../ui/Section.tsx';
import { Caps } from './Caps.tsx';
import { t } from './strings.ts';
import { amountText } from './words.ts';

function dailyCapOf(text: string, unit: Unit): number | string {
  const cap = parseCap(text, unit);
  if (cap) return unit === 'tokens' && typeof cap === 'number' ? Math.ceil(cap) : cap;
  throw new Refusal(
    'Give an amount above 0, or “none” for no cap.',
    '请填写大于 0 的数额；不设上限请填 none。',
  );
}

/** An agent's caps. Those of the agent that is the home itself are the team's. */
export function BudgetSettings({ profile }: { profile: ProfileDetail }): ReactNode {
  const isTeam = profile.name === DEFAULT_PROFILE;
  return (
    <Section title={t(isTeam ? 'teamBudget' : 'budget')} hint={t(isTeam ? 'teamBudgetHint' : 'budgetHint')}>
      <Caps profile={isTeam ? undefined : profile.name} />
      <div className="grid grid-cols-2 gap-3">
        {UNITS.map((unit) => (
          <SettingField
            key={unit}
            profile={profile}
            setting={`budget.daily_${unit}`}
            label={t(`daily_${unit}`)}
            placeholder={
              isTeam
                ? t(`default_${unit}`, { amount: amountText(unit, DEFAULT_DAILY_CAPS[unit]) })
                : t('noCap')
            }
            read={(text) => dailyCapOf(text, unit)}
          />
        ))}
        {UNITS.map((unit) => (
          <SettingField
            key={unit}
            profile={profile}
            setting={`budget.task_${unit}`}
            label={t(`task_${unit}`)}
            placeholder={t(isTeam ? 'noCap' : 'likeTheTeam')}
          />
        ))}
        <SettingField
          profile={profile}
          setting="agent.max_turns"
          label={t('max_turns')}
          placeholder={isTeam ? `${USUAL_MAX_TURNS}` : t('likeTheTeam')}
        />
      </div>
    </Section>
  );
}
