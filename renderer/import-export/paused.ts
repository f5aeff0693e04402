import { toast } from 'sonner';
import { perform } from '../host.ts';
import { savesEnded } from '../ui/SavedField.tsx';
import { t } from './strings.ts';

/** Unblocks every task that an import paused. Resolves to whether that was done. */
export async function startImported(): Promise<boolean> {
  // The same click may have saved a key that they need.
  await savesEnded();
  const ids = await perform('hermes.startTasks', {});
  if (ids) toast(ids.length > 0 ? t('started', { count: ids.length }) : t('nonePaused'));
  return ids !== undefined;
}
