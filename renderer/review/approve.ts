import { perform } from '../host.ts';
import { confirm } from '../ui/overlay.tsx';
import { noteSent, notesOf, written } from './drafts.ts';
import { t } from './strings.ts';

/** What the person has typed about the task goes along as the approval's note. Comments on lines cannot. */
export async function approveWork(id: string): Promise<void> {
  const notes = notesOf(id);
  const question = { title: t('approveAnyway'), description: t('approveAnywayHint'), action: t('approve') };
  if (written(notes).length > 0 && !(await confirm(question))) return;
  if (await perform('task.approve', { id, note: notes.note.trim() || undefined })) noteSent(id, notes.note);
}
