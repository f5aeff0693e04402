import type { ReactNode } from 'react';
import type { MEMORY_PROVIDERS } from '#shared/memory.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { host } from '../host.ts';
import { changeSetting } from '../profile/config.ts';
import { editSecret } from '../profile/SecretDialog.tsx';
import { SettingField } from '../profile/SettingField.tsx';
import { useSettingsCheck } from '../profile/useSettingsCheck.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { t } from './strings.ts';

const NONE = 'none';
const HONCHO_KEY = 'HONCHO_API_KEY';
const RECALL_SHOWN = 300;

const PROVIDERS: Record<(typeof MEMORY_PROVIDERS)[number], string> = { honcho: 'Honcho' };

export function MemoryLimits({ profile }: { profile: ProfileDetail }): ReactNode {
  return (
    <Section title={t('limits')} hint={t('limitsHint')}>
      <div className="grid grid-cols-2 gap-4">
        <SettingField profile={profile} setting="memory.memory_char_limit" label={t('memoryLimit')} />
        <SettingField profile={profile} setting="memory.user_char_limit" label={t('userLimit')} />
      </div>
    </Section>
  );
}

function Honcho({ profile }: { profile: ProfileDetail }): ReactNode {
  const check = useSettingsCheck(profile, 'memory', async () => {
    const text = await host.call('memory.recall', { profile: profile.name });
    return text ? t('recalls', { text: text.slice(0, RECALL_SHOWN) }) : t('works');
  });
  return (
    <>
      <div className="grid grid-cols-2 gap-4">
        <SettingField
          profile={profile}
          setting="memory.honcho.base_url"
          label={t('address')}
          hint={t('addressHint')}
        />
        <SettingField profile={profile} setting="memory.honcho.workspace" label={t('workspace')} />
      </div>
      <div className="flex gap-2">
        <Button onClick={() => editSecret(profile, HONCHO_KEY)}>
          {t(profile.secrets.includes(HONCHO_KEY) ? 'replaceKey' : 'setKey')}
        </Button>
        <Button busy={check.busy} onClick={check.run}>
          {t('test')}
        </Button>
      </div>
      {check.outcome}
    </>
  );
}

export function ExternalMemory({ profile }: { profile: ProfileDetail }): ReactNode {
  const provider = profile.settings.memory.provider || NONE;
  const options = Object.entries({ [NONE]: t('none'), ...PROVIDERS }).map(([value, label]) => ({
    value,
    label,
  }));
  const choose = (chosen: string): unknown =>
    changeSetting(profile.name, 'memory.provider', chosen === NONE ? null : chosen);
  return (
    <Section title={t('external')} hint={t('externalHint')}>
      <Field inline label={t('service')}>
        <Select className="w-40" value={provider} options={options} onChange={choose} />
      </Field>
      {provider === 'honcho' && <Honcho profile={profile} />}
    </Section>
  );
}
