// The marks of a task or a chat that ran without the sandbox that it wanted.
import { ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskDetail } from '#shared/board.ts';
import { RAN_UNSANDBOXED } from '#shared/sandbox.ts';
import { say } from '../i18n.ts';
import { navigate } from '../navigation.ts';
import { Button } from '../ui/Button.tsx';
import { t } from './strings.ts';

export function Unsandboxed({ profile }: { profile: string }): ReactNode {
  return (
    <div role="status" className="flex items-center gap-2 rounded-lg bg-attention-soft py-1.5 pr-1.5 pl-3">
      <ShieldOff className="shrink-0 text-attention" />
      <p className="flex-1">
        <span className="block font-medium text-attention">{say(RAN_UNSANDBOXED)}</span>
        <span className="text-xs">{t('markHint')}</span>
      </p>
      <Button onClick={() => navigate({ screen: 'profile', profile, tab: 'backend' })}>{t('why')}</Button>
    </div>
  );
}

export function UnsandboxedTask({ detail: { runs } }: { detail: TaskDetail }): ReactNode {
  const run = runs.findLast(({ unsandboxed }) => unsandboxed);
  return run && <Unsandboxed profile={run.profile} />;
}
