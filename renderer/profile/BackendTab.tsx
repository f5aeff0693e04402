import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { Section } from './Section.tsx';
import { SettingField } from './SettingField.tsx';
import { t } from './strings.ts';

const SETTINGS = ['cwd', 'timeout', 'env_passthrough'] as const;

export function BackendTab({ profile }: { profile: ProfileDetail }): ReactNode {
  return (
    <Section title={t('backend')} hint={profile.backend === 'local' ? t('notASandbox') : profile.backend}>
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
  );
}
