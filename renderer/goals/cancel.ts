import { confirm } from '../ui/overlay.tsx';
import { t } from './strings.ts';

export const confirmCancel = (): Promise<boolean> =>
  confirm({
    title: t('cancelTitle'),
    description: t('cancelHint'),
    action: t('cancel'),
    decline: t('keep'),
    danger: true,
  });
