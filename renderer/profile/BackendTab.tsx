import { Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { host } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Section } from './Section.tsx';
import { SettingField } from './SettingField.tsx';
import { t } from './strings.ts';
import { useCheck } from './useCheck.tsx';

const SETTINGS = ['cwd', 'timeout', 'env_passthrough'] as const;

export function BackendTab({ profile }: { profile: ProfileDetail }): ReactNode {
  const check = useCheck(profile.settings.terminal, () =>
    host.call('backend.test', { profile: profile.name }),
  );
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
      <Button icon={Plug} className="self-start" busy={check.busy} onClick={check.run}>
        {t('testBackend')}
      </Button>
      {check.outcome}
    </Section>
  );
}
