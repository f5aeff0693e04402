import { type ReactNode, useState } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { host } from '../host.ts';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input, Textarea } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './strings.ts';

interface SecretDialogProps {
  profile: ProfileDetail;
  /** The secret to replace. */
  name?: string;
  close: () => void;
}

function SecretDialog({ profile, name, close }: SecretDialogProps): ReactNode {
  const [typedName, setTypedName] = useState('');
  const [value, setValue] = useState('');
  const key = name ?? typedName.trim();
  const ready = key !== '' && value.trim() !== '';
  const form = useSubmit(ready, () =>
    host.call('secret.set', { profile: profile.name, key, value: value.trim() }).then(close),
  );

  return (
    <FormDialog
      title={name && profile.secrets.includes(name) ? t('replaceSecret', { name }) : t('addSecret')}
      form={form}
      action={t('save')}
      onClose={close}
    >
      {!name && (
        <Field label={t('name')} hint={profile.secrets.includes(key) && t('secretExists')}>
          <Input
            className="font-mono"
            placeholder="GITHUB_TOKEN"
            value={typedName}
            onChange={(event) => setTypedName(event.target.value)}
          />
        </Field>
      )}
      <Field label={t('secretValue')} hint={t(`${profile.settings.secret_store}Hint`)}>
        {/* A password input would drop the line breaks of a pasted private key. */}
        <Textarea
          className="max-h-24 [-webkit-text-security:disc]"
          spellCheck={false}
          value={value}
          onChange={(event) => setValue(event.target.value)}
          onEnter={form.submit}
        />
      </Field>
    </FormDialog>
  );
}

export const editSecret = (profile: ProfileDetail, name?: string): void =>
  showOverlay((close) => <SecretDialog profile={profile} name={name} close={close} />);
