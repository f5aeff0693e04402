import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { navigate } from '../navigation.ts';
import { ToolsetOff } from '../profile/ToolsetOff.tsx';
import { Button } from '../ui/Button.tsx';
import { MemoryList } from './MemoryList.tsx';
import { t } from './strings.ts';

export function MemoryTab({ profile }: { profile: ProfileDetail }): ReactNode {
  return (
    <>
      <ToolsetOff profile={profile} toolset="memory" />
      <p className="flex items-center justify-between gap-3 rounded-lg bg-well py-2 pr-2 pl-3">
        {t('onlyOwn')}
        <Button onClick={() => navigate({ screen: 'memory' })}>{t('team')}</Button>
      </p>
      <MemoryList owner={{ profile: profile.name }} />
    </>
  );
}
