import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { BackendForm } from '../backend/BackendForm.tsx';
import { Targets } from '../backend/Targets.tsx';
import { SandboxSection } from '../sandbox/SandboxSection.tsx';
import { Section } from '../ui/Section.tsx';
import { SettingField } from './SettingField.tsx';
import { t } from './strings.ts';

const SETTINGS = ['cwd', 'timeout', 'env_passthrough'] as const;

export function BackendTab({ profile }: { profile: ProfileDetail }): ReactNode {
  return (
    <>
      <BackendForm profile={profile} />
      {profile.settings.terminal.backend === 'local' && <SandboxSection profile={profile} />}
      <Section title={t('shell')}>
        {SETTINGS.map((key) => (
          <SettingField
            key={key}
            profile={profile}
            setting={`terminal.${key}`}
            label={t(key)}
            hint={t(`${key}Hint`)}
          />
        ))}
      </Section>
      <Targets profile={profile} />
    </>
  );
}
