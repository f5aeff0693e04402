import { SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/Button.tsx';
import { openTerminal } from './store.ts';
import { t } from './strings.ts';

export function TerminalButton({ profile, session }: { profile: string; session?: string }): ReactNode {
  return (
    <IconButton
      icon={SquareTerminal}
      label={t('here')}
      onClick={() => void openTerminal({ profile, session })}
    />
  );
}
