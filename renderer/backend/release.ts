import { perform } from '../host.ts';
import { confirm } from '../ui/overlay.tsx';
import { t } from './strings.ts';

export const releaseLabel = (): string => t('release');

export async function releaseTask(id: string): Promise<void> {
  const question = { title: t('releaseTitle'), description: t('releaseHint'), action: t('release') };
  if (await confirm(question)) await perform('task.release', { id });
}
