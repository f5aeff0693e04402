import type { ReactNode } from 'react';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { changeSetting } from '../profile/config.ts';
import { Agent, useAgents } from '../team/Agent.tsx';
import { Choice } from '../ui/Choice.tsx';
import { t } from './strings.ts';

export function LeadPicker({ saved }: { saved: string | undefined }): ReactNode {
  return (
    <Choice
      inline
      label={t('lead')}
      hint={t('leadHint')}
      value={saved ?? null}
      values={[null, ...useAgents()]}
      show={(name) => (name === null ? t('noLead') : <Agent name={name} />)}
      onChange={(name) => void changeSetting(DEFAULT_PROFILE, 'kanban.orchestrator_profile', name)}
    />
  );
}
