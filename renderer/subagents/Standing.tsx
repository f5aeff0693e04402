import { clsx } from 'clsx';
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleStop,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Subagent, SubagentState } from '#shared/subagents.ts';
import { t } from './strings.ts';

const LOOKS: Record<SubagentState | 'paused', [icon: LucideIcon, tone: string]> = {
  PENDING: [CircleDashed, 'text-dim'],
  STARTING: [LoaderCircle, 'text-accent'],
  RUNNING: [LoaderCircle, 'text-accent'],
  paused: [CirclePause, 'text-attention'],
  SUCCEEDED: [CircleCheck, 'text-good'],
  FAILED: [CircleAlert, 'text-danger'],
  INTERRUPTED: [CircleAlert, 'text-attention'],
  CANCEL_REQUESTED: [LoaderCircle, 'text-dim'],
  CANCELLED: [CircleStop, 'text-dim'],
  UNKNOWN: [CircleDashed, 'text-dim'],
};

export function Standing({ subagent }: { subagent: Subagent }): ReactNode {
  const state = subagent.paused ? 'paused' : subagent.state;
  const [Icon, tone] = LOOKS[state];
  return (
    <span className={clsx('flex shrink-0 items-center gap-1 text-xs', tone)}>
      <Icon className={clsx(Icon === LoaderCircle && 'animate-spin')} /> {t(state)}
    </span>
  );
}
