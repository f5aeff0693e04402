import { host } from '../host.ts';
import { confirm } from '../ui/overlay.tsx';
import { t } from './strings.ts';

/** Whether to go on. A folder that is not there is more often a typo than a wish, so the person is asked. */
export async function acceptsFolder(
  workspace: string | null | undefined,
  assignee: string | null | undefined,
): Promise<boolean> {
  const path = workspace && (await host.call('task.newFolder', { workspace, assignee: assignee ?? null }));
  return (
    !path ||
    confirm({
      title: t('newFolderTitle'),
      description: t('newFolderHint', { path }),
      action: t('makeFolder'),
    })
  );
}
