import { type ReactNode, useState } from 'react';
import type { MemoryTarget } from '#shared/memory.ts';
import { host } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Textarea } from '../ui/Input.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './strings.ts';

interface EntryDialogProps {
  profile: string;
  target: MemoryTarget;
  /** The entry to rewrite. */
  match?: string;
  close: () => void;
}

export function EntryDialog({ profile, target, match, close }: EntryDialogProps): ReactNode {
  const [text, setText] = useState(match ?? '');
  const ready = text.trim() !== '';
  const { submit, busy, error } = useSubmit(ready, async () => {
    const entry = { profile, target, text };
    await (match ? host.call('memory.replace', { ...entry, match }) : host.call('memory.add', entry));
    close();
  });

  return (
    <Dialog title={t(target)} onClose={close}>
      <Field label={t('entry')} error={error}>
        <Textarea
          className="min-h-20"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onEnter={submit}
        />
      </Field>
      <DialogActions>
        <Button variant="primary" busy={busy} disabled={!ready} onClick={submit}>
          {t('save')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
