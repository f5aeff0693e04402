import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { host, perform } from '../host.ts';
import { useRoute } from '../navigation.ts';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Textarea } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { useSubmit } from '../ui/submit.ts';
import { CommentBox } from './CommentBox.tsx';
import { changeNotes, noteSent, notesOf, useNotes, written } from './drafts.ts';
import { closeReview } from './place.ts';
import { t } from './strings.ts';

function RequestChanges({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const notes = useNotes(id, (all) => all);
  const { note } = notes;
  const comments = written(notes).map(({ key: _key, version: _version, ...comment }) => comment);
  const form = useSubmit(comments.length > 0 || note.trim() !== '', async () => {
    await host.call('task.sendReview', { id, note, comments });
    changeNotes(id, { comments: [], note: '' });
    toast.success(t('sent'));
    onClose();
    if (useRoute.getState().screen === 'review') closeReview(id);
  });
  return (
    <FormDialog
      wide
      kept
      title={t('requestChanges')}
      description={t('requestHint')}
      form={form}
      action={t('send')}
      onClose={onClose}
    >
      <Field label={t('note')}>
        <Textarea
          className="min-h-16"
          value={note}
          onChange={(event) => changeNotes(id, { note: event.target.value })}
          onEnter={form.submit}
        />
      </Field>
      <div className="space-y-2 empty:hidden">
        {notes.comments.map(({ key }) => (
          <CommentBox key={key} apart task={id} draftKey={key} />
        ))}
      </div>
    </FormDialog>
  );
}

export const requestChanges = (id: string): void =>
  showOverlay((close) => <RequestChanges id={id} onClose={close} />);

/** Sends the note at once. With comments on lines, or with nothing to send, it opens the form. */
export async function sendBack(id: string): Promise<void> {
  const notes = notesOf(id);
  const { note } = notes;
  if (written(notes).length > 0 || !note.trim()) return requestChanges(id);
  if (await perform('task.sendReview', { id, note })) noteSent(id, note);
}
