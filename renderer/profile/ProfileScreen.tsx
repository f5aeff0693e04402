import type { ReactNode } from 'react';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';

export function ProfileScreen({ profile }: { profile: string; tab?: string }): ReactNode {
  return <ScreenHeader title={profile} />;
}
