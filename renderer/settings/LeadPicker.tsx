import type { ReactNode } from 'react';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { Agent } from '../board/Agent.tsx';
import { Choice, useAgents } from '../board/form/fields.tsx';
import { perform } from '../host.ts';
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
      onChange={(name) =>
        void perform('config.set', {
          profile: DEFAULT_PROFILE,
          values: { 'kanban.orchestrator_profile': name },
        })
      }
    />
  );
}
