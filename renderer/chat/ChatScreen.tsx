import type { ReactNode } from 'react';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';

export function ChatScreen({ profile }: { profile: string; session?: string }): ReactNode {
  return <ScreenHeader title={profile} />;
}
