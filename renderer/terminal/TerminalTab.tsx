import { clsx } from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TerminalInfo } from '#shared/api/terminals.ts';
import { labelOf } from '../backend/Where.tsx';
import { perform } from '../host.ts';
import { useProfile } from '../team/store.ts';
import { Avatar } from '../ui/Avatar.tsx';
import { IconButton } from '../ui/Button.tsx';
import { usePane } from './store.ts';
import { t } from './strings.ts';

export function TerminalTab({ terminal, chosen }: { terminal: TerminalInfo; chosen: boolean }): ReactNode {
  const profile = useProfile(terminal.profile);
  const name = `${profile?.displayName ?? terminal.profile} · ${terminal.taskTitle ?? labelOf(terminal.backend)}`;
  return (
    <li
      className={clsx(
        'group flex min-w-28 items-center border-b-2',
        chosen ? 'border-accent' : 'border-transparent text-dim',
      )}
    >
      <button
        type="button"
        aria-current={chosen}
        title={terminal.folder}
        className="flex h-full min-w-0 items-center gap-1.5 -outline-offset-2 hover:text-ink"
        onClick={() => usePane.setState({ chosen: terminal.id })}
      >
        {profile && <Avatar profile={profile} />}
        <span className="max-w-52 truncate">{name}</span>
      </button>
      <IconButton
        icon={X}
        label={t('close', { name })}
        className={clsx(
          'ml-0.5 size-6!',
          !chosen && 'opacity-0 group-focus-within:opacity-100 group-hover:opacity-100',
        )}
        onClick={() => perform('terminal.close', { id: terminal.id })}
      />
    </li>
  );
}
