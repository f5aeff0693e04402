import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { host } from '../host.ts';
import { say } from '../i18n.ts';
import { LabelledCheckbox } from '../ui/Checkbox.tsx';
import { Field } from '../ui/Field.tsx';
import { FolderInput } from '../ui/FolderInput.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './strings.ts';

export function AddSkills({ profile, close }: { profile: string; close: () => void }): ReactNode {
  const [source, setSource] = useState('');
  const [replace, setReplace] = useState(false);
  const ready = source.trim() !== '';
  const form = useSubmit(ready, async () => {
    const { added, skipped } = await host.call('skill.add', { profile, source, replace });
    if (added.length > 0) toast.success(t('added', { names: added.join(', ') }));
    if (skipped.length === 0) return close();
    throw new Error(
      skipped.map(({ name, reason }) => t('skipped', { name, reason: say(reason) })).join('\n'),
    );
  });

  return (
    <FormDialog
      title={t('add')}
      description={t('addHint')}
      form={form}
      action={t('addAction')}
      onClose={close}
    >
      <Field label={t('source')}>
        <FolderInput value={source} onChange={setSource} />
      </Field>
      <LabelledCheckbox label={t('replace')} checked={replace} onChange={setReplace} />
    </FormDialog>
  );
}
