import { Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { SETTINGS_OF } from '#shared/backend-settings.ts';
import { backendKind, BACKENDS, isBackendName } from '#shared/backends.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { perform } from '../host.ts';
import { say } from '../i18n.ts';
import { changeSetting } from '../profile/config.ts';
import { editSecret } from '../profile/SecretDialog.tsx';
import { useSettingsCheck } from '../profile/useSettingsCheck.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { confirm } from '../ui/overlay.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { Fields } from './Fields.tsx';
import { t } from './strings.ts';
import { testBackend } from './test-backend.ts';
import { labelOf, usePreparation } from './Where.tsx';

async function reset(profile: string): Promise<void> {
  if (!(await confirm({ title: t('resetTitle'), description: t('resetHint'), action: t('remove') }))) return;
  const result = await perform('backend.reset', { profile });
  if (result) toast(t('wasReset', result));
}

export function BackendForm({ profile }: { profile: ProfileDetail }): ReactNode {
  const { terminal } = profile.settings;
  const kind = isBackendName(terminal.backend) ? backendKind(terminal.backend) : undefined;
  const check = useSettingsCheck(profile, 'terminal', () => testBackend(profile.name));
  const preparation = usePreparation(profile.name);
  return (
    <Section title={t('where')} hint={t('whereHint')}>
      <Field label={t('runsOn')} hint={kind && say(kind.isolates)}>
        <Select
          value={kind ? terminal.backend : ''}
          placeholder={terminal.backend}
          options={Object.keys(BACKENDS).map((value) => ({ value, label: labelOf(value) }))}
          onChange={(backend) => changeSetting(profile.name, 'terminal.backend', backend)}
        />
      </Field>
      <Fields
        profile={profile}
        section="terminal"
        settings={isBackendName(terminal.backend) ? SETTINGS_OF[terminal.backend] : {}}
      />
      <Rows>
        {Object.entries(kind?.secrets ?? {}).map(([name, label]) => (
          <Row key={name} title={say(label)} detail={t(profile.secrets.includes(name) ? 'saved' : 'notSet')}>
            <Button
              aria-label={t('setNamed', { name: say(label) })}
              onClick={() => editSecret(profile, name)}
            >
              {t('set')}
            </Button>
          </Row>
        ))}
      </Rows>
      <div className="flex gap-2">
        <Button icon={Plug} busy={check.busy} onClick={check.run}>
          {t('test')}
        </Button>
        {terminal.backend === 'docker' && (
          <Button onClick={() => void reset(profile.name)}>{t('reset')}</Button>
        )}
      </div>
      {preparation && (
        <p role="status" className="text-dim">
          {preparation}
        </p>
      )}
      {check.outcome}
    </Section>
  );
}
