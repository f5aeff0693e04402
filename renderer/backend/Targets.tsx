import { Pencil, Plug, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { fieldTexts, sshTarget } from '#shared/backend-settings.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { say } from '../i18n.ts';
import { changeSetting, saveSetting } from '../profile/config.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog, DialogDone } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input } from '../ui/Input.tsx';
import { confirm } from '../ui/overlay.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { useSubmit } from '../ui/submit.ts';
import { useCheck } from '../ui/useCheck.tsx';
import { Fields } from './Fields.tsx';
import { t } from './strings.ts';
import { testBackend } from './test-backend.ts';

const keyOf = (name: string): string => `terminal.ssh_targets.${name}`;

function AddTarget({ profile, close }: { profile: ProfileDetail; close: () => void }): ReactNode {
  const [name, setName] = useState('');
  const [address, setAddress] = useState('');
  const isTaken = Object.hasOwn(profile.settings.terminal.ssh_targets, name);
  const texts = fieldTexts.get(sshTarget.shape.ssh_host);
  const ready = /^[\p{L}\d_-]{1,64}$/u.test(name) && !isTaken && address.trim() !== '';
  const form = useSubmit(ready, () =>
    saveSetting(profile.name, `${keyOf(name)}.ssh_host`, address.trim()).then(close),
  );

  return (
    <FormDialog title={t('addTarget')} form={form} action={t('add')} onClose={close}>
      <Field label={t('name')} hint={t('nameHint')} error={isTaken ? t('nameTaken') : undefined}>
        <Input value={name} onChange={(event) => setName(event.target.value.trim())} />
      </Field>
      {texts && (
        <Field label={say(texts.label)} hint={say(texts.hint)}>
          <Input value={address} onChange={(event) => setAddress(event.target.value)} />
        </Field>
      )}
    </FormDialog>
  );
}

function Target({ profile, name }: { profile: ProfileDetail; name: string }): ReactNode {
  const target = profile.settings.terminal.ssh_targets[name];
  const check = useCheck(target, () => testBackend(profile.name, `ssh:${name}`));
  const [editing, setEditing] = useState(false);

  async function remove(): Promise<void> {
    const question = { title: t('removeNamed', { name }), description: t('removeHint'), action: t('remove') };
    if (await confirm({ ...question, danger: true })) await changeSetting(profile.name, keyOf(name), null);
  }

  return (
    <Row
      title={name}
      detail={[target?.ssh_host, target?.description].filter(Boolean).join(' · ')}
      below={check.outcome}
    >
      <Button icon={Plug} aria-label={t('testNamed', { name })} busy={check.busy} onClick={check.run}>
        {t('test')}
      </Button>
      <IconButton icon={Pencil} label={t('edit', { name })} onClick={() => setEditing(true)} />
      <IconButton icon={Trash2} label={t('removeNamed', { name })} onClick={remove} />
      {editing && (
        <Dialog title={name} onClose={() => setEditing(false)}>
          <Fields profile={profile} section={keyOf(name)} settings={sshTarget.shape} />
          <DialogDone />
        </Dialog>
      )}
    </Row>
  );
}

export function Targets({ profile }: { profile: ProfileDetail }): ReactNode {
  const [adding, setAdding] = useState(false);
  return (
    <Section title={t('targets')} hint={t('targetsHint')}>
      <Rows>
        {Object.keys(profile.settings.terminal.ssh_targets).map((name) => (
          <Target key={name} profile={profile} name={name} />
        ))}
      </Rows>
      <Button icon={Plus} className="self-start" onClick={() => setAdding(true)}>
        {t('addTarget')}
      </Button>
      {adding && <AddTarget profile={profile} close={() => setAdding(false)} />}
    </Section>
  );
}
