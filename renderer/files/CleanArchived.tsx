import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { perform } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { confirm } from '../ui/overlay.tsx';
import { useBusy } from '../ui/submit.ts';
import { t } from './strings.ts';

async function cleanArchived(): Promise<void> {
  const tasks = await perform('task.list', { status: 'archived' });
  if (!tasks) return;
  if (tasks.length === 0) return void toast(t('noneArchived'));
  const title = t('cleanArchivedTitle', { count: tasks.length });
  if (!(await confirm({ title, description: t('cleanHint'), action: t('clean'), danger: true }))) return;
  let count = 0;
  // One that is refused says why, and the others are still cleaned up.
  for (const { id } of tasks) if (await perform('task.clean', { id })) count += 1;
  if (count > 0) toast.success(t('cleanedArchived', { count }));
}

/** In Settings: frees the room that the archived tasks of every board take. */
export function CleanArchived(): ReactNode {
  const [busy, start] = useBusy();
  return (
    <Field inline label={t('archivedFiles')} hint={t('archivedFilesHint')}>
      <Button icon={Trash2} busy={busy} onClick={() => start(cleanArchived)}>
        {t('clean')}
      </Button>
    </Field>
  );
}
