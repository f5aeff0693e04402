import type { ReactNode } from 'react';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';

export function BoardScreen({ task }: { task?: string }): ReactNode {
  return <ScreenHeader title={task} />;
}
