import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { changeSetting } from '../profile/config.ts';
import { Agent, useAgents } from '../team/Agent.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Section } from '../ui/Section.tsx';
import { t } from './strings.ts';

export function FallbackAgent({ profile }: { profile: ProfileDetail }): ReactNode {
  const others = useAgents().filter((name) => name !== profile.name);
  if (others.length === 0) return null;
  return (
    <Section title={t('fallback')}>
      <Choice
        label={t('fallbackAgent')}
        hint={t('fallbackHint')}
        value={profile.settings.fallback_agent ?? null}
        values={[null, ...others]}
        show={(name) => (name === null ? t('nobody') : <Agent name={name} />)}
        onChange={(name) => changeSetting(profile.name, 'fallback_agent', name)}
      />
    </Section>
  );
}
