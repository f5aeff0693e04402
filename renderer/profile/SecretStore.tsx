import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { host } from '../host.ts';
import { defineStrings } from '../i18n.ts';
import { Field } from '../ui/Field.tsx';
import { useSubmit } from '../ui/submit.ts';
import { Switch } from '../ui/Switch.tsx';

const t = defineStrings('secretStore', {
  label: ['Keep them in the system keychain', '保存在系统钥匙串中'],
  hint: [
    'Otherwise they are in a file in the agent’s folder that only you can read.',
    '否则它们保存在智能体文件夹中一个只有你能读取的文件里。',
  ],
});

export function SecretStore({ profile }: { profile: ProfileDetail }): ReactNode {
  const isOn = profile.settings.secret_store === 'keychain';
  const { submit, error } = useSubmit(true, () =>
    host.call('secret.move', { profile: profile.name, store: isOn ? 'file' : 'keychain' }),
  );
  return (
    <Field inline label={t('label')} hint={t('hint')} error={error}>
      <Switch checked={isOn} onChange={() => submit()} />
    </Field>
  );
}
