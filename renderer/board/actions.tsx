// What the person can do to a task, from its card, from its panel or by dropping it.
import {
  Archive,
  ArrowUpFromLine,
  Check,
  Hand,
  type LucideIcon,
  MessageSquareReply,
  Play,
  RotateCcw,
  Square,
} from 'lucide-react';
import { isFinished, type Task } from '#shared/board.ts';
import { canMove } from '#shared/transitions.ts';
import { confirmCancel } from '../goals/cancel.ts';
import { attempt, host, perform } from '../host.ts';
import { askForText } from '../ui/TextDialog.tsx';
import type { Verb } from './move/plan.ts';
import { t } from './strings.ts';

interface Action {
  icon: LucideIcon;
  label: () => string;
  applies(task: Task): boolean;
  /** Whether it passes a note on. One that `asks` or `needs` a note, and has none, opens a dialog for it. */
  note?: 'takes' | 'asks' | 'needs';
  send(id: string, note: string | undefined): Promise<unknown>;
}

export const ACTIONS: Record<Verb, Action> = {
  promote: {
    icon: ArrowUpFromLine,
    label: () => t('promote'),
    applies: ({ status }) => canMove(status, 'promote'),
    send: (id) => host.call('task.promote', { id }),
  },
  approve: {
    icon: Check,
    label: () => t('approve'),
    applies: ({ reviewing }) => reviewing,
    note: 'takes',
    send: (id, note) => host.call('task.approve', { id, note }),
  },
  requestChanges: {
    icon: MessageSquareReply,
    label: () => t('requestChanges'),
    applies: ({ reviewing }) => reviewing,
    note: 'needs',
    send: (id, reason = '') => host.call('task.requestChanges', { id, reason }),
  },
  unblock: {
    icon: Play,
    label: () => t('unblock'),
    applies: ({ status }) => canMove(status, 'unblock'),
    note: 'takes',
    send: (id, note) => host.call('task.unblock', { id, note }),
  },
  reopen: {
    icon: RotateCcw,
    label: () => t('reopen'),
    applies: ({ status }) => canMove(status, 'reopen'),
    note: 'asks',
    send: (id, note) => host.call('task.reopen', { id, note }),
  },
  stop: {
    icon: Square,
    label: () => t('stop'),
    applies: ({ status }) => status === 'running',
    send: (id) => host.call('task.stop', { id }),
  },
  block: {
    icon: Hand,
    label: () => t('block'),
    applies: ({ status }) => canMove(status, 'block'),
    note: 'takes',
    send: (id, reason) => host.call('task.block', { id, reason }),
  },
  complete: {
    icon: Check,
    label: () => t('complete'),
    applies: ({ status, reviewing }) => canMove(status, 'complete') && !reviewing,
    note: 'takes',
    send: (id, summary) => host.call('task.complete', { id, summary }),
  },
  archive: {
    icon: Archive,
    label: () => t('archive'),
    applies: ({ status }) => canMove(status, 'archive'),
    send: (id) => host.call('task.archive', { id }),
  },
};

export const verbsFor = (task: Task): Verb[] =>
  (Object.keys(ACTIONS) as Verb[]).filter((verb) => ACTIONS[verb].applies(task));

const isOpenGoal = async (task: Task): Promise<boolean> =>
  !isFinished(task) && ((await perform('goal.list', {})) ?? []).some(({ id }) => id === task.id);

/** Resolves to whether it was done. */
export async function runAction(verb: Verb, task: Task, note?: string): Promise<boolean> {
  const action = ACTIONS[verb];
  if (verb === 'archive' && (await isOpenGoal(task)) && !(await confirmCancel())) return false;
  if (note || (action.note !== 'asks' && action.note !== 'needs'))
    return (await attempt(action.send(task.id, note || undefined))) !== undefined;
  return askForText({
    title: action.label(),
    description: task.title,
    label: t(action.note === 'needs' ? 'whatToChange' : 'feedback'),
    action: action.label(),
    optional: action.note === 'asks',
    multiline: true,
    draftKey: `${verb} ${task.id}`,
    save: (text) => action.send(task.id, text || undefined),
  });
}
