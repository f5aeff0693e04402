import { type ReactNode, useState } from 'react';
import type { MemoryTarget } from '#shared/memory.ts';
import { answerOf } from '#shared/refusal.ts';
import { host } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Textarea } from '../ui/Input.tsx';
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
  const [error, setError] = useState<string | null>(null);

  async function save(): Promise<void> {
    const entry = { profile, target, text };
    const answer = await answerOf(() =>
      match ? host.call('memory.replace', { ...entry, match }) : host.call('memory.add', entry),
    );
    if (answer.ok) close();
    else setError(say(answer.error));
  }

  return (
    <Dialog title={t(target)} onClose={close}>
      <Field label={t('entry')} error={error}>
        <Textarea
          className="min-h-20"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onEnter={save}
        />
      </Field>
      <DialogActions>
        <Button variant="primary" disabled={!text.trim()} onClick={save}>
          {t('save')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
