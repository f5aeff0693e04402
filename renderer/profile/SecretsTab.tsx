import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { answerOf } from '#shared/refusal.ts';
import { host, perform } from '../host.ts';
import { say } from '../i18n.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Input, Textarea } from '../ui/Input.tsx';
import { confirm, showOverlay } from '../ui/overlay.tsx';
import { Row, Rows, Section } from './Section.tsx';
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
  const [error, setError] = useState<string | null>(null);
  const key = name ?? typedName.trim();

  async function save(event?: SubmitEvent): Promise<void> {
    event?.preventDefault();
    const answer = await answerOf(() =>
      host.call('secret.set', { profile: profile.name, key, value: value.trim() }),
    );
    if (answer.ok) close();
    else setError(say(answer.error));
  }

  return (
    <Dialog
      title={name && profile.secrets.includes(name) ? t('replaceSecret', { name }) : t('addSecret')}
      onClose={close}
    >
      <form className="space-y-4" onSubmit={save}>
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
        <Field label={t('secretValue')} hint={t('secretValueHint')}>
          {/* A password input would drop the line breaks of a pasted private key. */}
          <Textarea
            className="max-h-24 [-webkit-text-security:disc]"
            spellCheck={false}
            value={value}
            onChange={(event) => setValue(event.target.value)}
            onEnter={save}
          />
        </Field>
        <DialogActions error={error}>
          <Button type="submit" variant="primary" disabled={!key || !value}>
            {t('save')}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

export const editSecret = (profile: ProfileDetail, name?: string): void =>
  showOverlay((close) => <SecretDialog profile={profile} name={name} close={close} />);

export function SecretsTab({ profile }: { profile: ProfileDetail }): ReactNode {
  const edit = (name?: string): void => editSecret(profile, name);

  async function remove(name: string): Promise<void> {
    const question = {
      title: t('removeNamed', { name }),
      description: t('removeSecretHint'),
      action: t('remove'),
    };
    if (await confirm({ ...question, danger: true }))
      await perform('secret.unset', { profile: profile.name, key: name });
  }

  return (
    <Section title={t('secrets')} hint={t('secretsHint')}>
      {profile.secrets.length === 0 && <p className="text-dim">{t('noSecrets')}</p>}
      <Rows>
        {profile.secrets.map((name) => (
          <Row key={name} title={<code>{name}</code>}>
            <span aria-hidden className="mr-2 text-dim">
              ••••••••
            </span>
            <IconButton icon={Pencil} label={t('replaceSecret', { name })} onClick={() => edit(name)} />
            <IconButton icon={Trash2} label={t('removeNamed', { name })} onClick={() => remove(name)} />
          </Row>
        ))}
      </Rows>
      <Button icon={Plus} className="self-start" onClick={() => edit()}>
        {t('addSecret')}
      </Button>
    </Section>
  );
}
