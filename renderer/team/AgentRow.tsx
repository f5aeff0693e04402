import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Profile } from '#shared/profile.ts';
import { useAimTint, useDropTarget } from '../board/move/mouse.ts';
import { navigate, useRoute } from '../navigation.ts';
import { Avatar } from '../ui/Avatar.tsx';
import { useAgentStatus } from './status.ts';

export function AgentRow({ profile }: { profile: Profile }): ReactNode {
  const current = useRoute((route) => 'profile' in route && route.profile === profile.name);
  const { tone, text } = useAgentStatus(profile);
  const ref = useDropTarget<HTMLButtonElement>(() => ({ agent: profile.name }));
  const tint = useAimTint((target) => !('column' in target) && target.agent === profile.name);
  return (
    <button
      ref={ref}
      type="button"
      data-agent={profile.name}
      aria-current={current ? 'page' : undefined}
      className={clsx(
        'flex w-full items-center gap-2 rounded-md px-2 py-1.5 text-left -outline-offset-2 hover:bg-hover aria-[current]:bg-hover short:py-0.5',
        tint,
      )}
      onClick={() => navigate({ screen: 'chat', profile: profile.name })}
    >
      <Avatar profile={profile} size="lg" />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{profile.displayName}</span>
        <span
          className={clsx('block truncate text-xs', tone === 'attention' ? 'text-attention' : 'text-dim')}
        >
          {text}
        </span>
      </span>
      {tone !== 'idle' && (
        <span className={clsx('size-2 rounded-full', tone === 'working' ? 'bg-good' : 'bg-attention')} />
      )}
    </button>
  );
}
