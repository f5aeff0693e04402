import { toast } from 'sonner';
import type { UndoResult } from '#shared/workspace.ts';
import { perform } from '../host.ts';
import { confirm } from '../ui/overlay.tsx';
import { t } from './strings.ts';

const MOST_NAMED = 10;

const explain = (conflicts: UndoResult['conflicts']): string =>
  [...Map.groupBy(conflicts, ({ reason }) => reason)]
    .map(([reason, group]) => {
      const paths = group.slice(0, MOST_NAMED).map(({ path }) => path);
      return t(reason === 'damaged' ? 'damagedCopy' : reason, {
        paths: [...paths, ...(group.length > MOST_NAMED ? ['…'] : [])].join(', '),
      });
    })
    .join(' ');

/** Undoes one file, or all `total` of them. At a conflict the person chooses whether the others still go back. */
export async function undo(id: string, target: { path: string } | { total: number }): Promise<void> {
  const paths = 'path' in target ? [target.path] : undefined;
  const title = 'path' in target ? t('undoFileTitle', target) : t('undoTitle');
  if (!(await confirm({ title, description: t('undoHint'), action: t('undo'), danger: true }))) return;

  const result = await perform('task.undo', { id, paths });
  if (!result) return;
  const { conflicts } = result;
  if (conflicts.length > 0) {
    const description = explain(conflicts);
    const hasRest = 'total' in target && target.total > conflicts.length;
    if (!hasRest) return void toast.error(t('conflictTitle'), { description });
    if (!(await confirm({ title: t('conflictTitle'), description, action: t('undoRest'), danger: true })))
      return;
    if (!(await perform('task.undo', { id, skipConflicts: true }))) return;
  }
  toast.success(t('wasUndone'));
}
