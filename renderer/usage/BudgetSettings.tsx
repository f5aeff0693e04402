import type { ReactNode } from 'react';
import { DEFAULT_PROFILE, type ProfileDetail } from '#shared/profile.ts';
import { USUAL_MAX_TURNS } from '#shared/settings.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { Section } from '../ui/Section.tsx';
import { Caps } from './Caps.tsx';
import { t } from './strings.ts';

/** An agent's caps. Those of the agent that is the home itself are the team's. */
export function BudgetSettings({ profile }: { profile: ProfileDetail }): ReactNode {
  const isTeam = profile.name === DEFAULT_PROFILE;
  return (
    <Section title={t(isTeam ? 'teamBudget' : 'budget')} hint={t('budgetHint')}>
      <Caps profile={isTeam ? undefined : profile.name} />
      <div className="grid grid-cols-2 gap-3">
        {(['daily_cost', 'daily_tokens', 'task_cost', 'task_tokens'] as const).map((name) => (
          <SettingField
            key={name}
            profile={profile}
            setting={`budget.${name}`}
            label={t(name)}
            placeholder={t(isTeam || name.startsWith('daily') ? 'noCap' : 'likeTheTeam')}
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
