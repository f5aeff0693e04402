import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { host } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { FolderInput } from '../ui/FolderInput.tsx';
import { useSubmit } from '../ui/submit.ts';
import { Checkbox } from '../ui/Switch.tsx';
import { t } from './strings.ts';

export function AddSkills({ profile, close }: { profile: string; close: () => void }): ReactNode {
  const [source, setSource] = useState('');
  const [replace, setReplace] = useState(false);
  const ready = source.trim() !== '';
  const { submit, busy, error } = useSubmit(ready, async () => {
    const { added, skipped } = await host.call('skill.add', { profile, source, replace });
    if (added.length > 0) toast.success(t('added', { names: added.join(', ') }));
    if (skipped.length === 0) return close();
    throw new Error(
      skipped.map(({ name, reason }) => t('skipped', { name, reason: say(reason) })).join('\n'),
    );
  });

  return (
    <Dialog title={t('add')} description={t('addHint')} onClose={close}>
      <Field label={t('source')}>
        <FolderInput value={source} onChange={setSource} onEnter={submit} />
      </Field>
      <label className="flex items-center gap-2">
        <Checkbox checked={replace} onChange={setReplace} />
        {t('replace')}
      </label>
      <DialogActions error={error}>
        <Button variant="primary" busy={busy} disabled={!ready} onClick={submit}>
          {t('addAction')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
