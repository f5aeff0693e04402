import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { Section } from '../ui/Section.tsx';
import { t } from './strings.ts';

const SETTINGS = ['model', 'max_concurrent_children', 'child_timeout', 'max_spawn_depth'] as const;

export function DelegationSettings({ profile }: { profile: ProfileDetail }): ReactNode {
  return (
    <Section title={t('subagents')} hint={t('settingsHint')}>
      <div className="grid grid-cols-2 gap-4">
        {SETTINGS.map((name) => (
          <SettingField
            key={name}
            profile={profile}
            setting={`delegation.${name}`}
            label={t(name)}
            hint={t(`${name}Hint`)}
          />
        ))}
      </div>
      <SettingField
        profile={profile}
        setting="delegation.orchestrator_enabled"
        label={t('orchestrator_enabled')}
      />
    </Section>
  );
}
