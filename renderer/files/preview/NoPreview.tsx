import { FileQuestionMark } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '../../ui/States.tsx';
import { t } from '../strings.ts';

export function NoPreview({
  reason,
}: {
  reason: 'binary' | 'too_large' | 'emptyFile' | 'damaged';
}): ReactNode {
  return <Empty icon={FileQuestionMark} title={t('noPreview')} hint={t(reason)} />;
}
