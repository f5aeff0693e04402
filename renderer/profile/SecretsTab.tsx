import { Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { perform } from '../host.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { confirm } from '../ui/overlay.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { editSecret } from './SecretDialog.tsx';
import { t } from './strings.ts';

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
