// The card in hand. The mouse and the keyboard both pick it up, aim it and drop it here.
import { toast } from 'sonner';
import { create } from 'zustand';
import type { Task } from '#shared/board.ts';
import { perform } from '../../host.ts';
import { say } from '../../i18n.ts';
import { nameOf } from '../../team/Agent.tsx';
import { ACTIONS, runAction } from '../actions.tsx';
import { useTasks } from '../store.ts';
import { type Plan, planDrop, type Target } from './plan.ts';
import { t } from './strings.ts';

interface Carried {
  task: Task;
  by: 'mouse' | 'keyboard';
  target: Target | null;
}

interface Hand {
  carried: Carried | null;
  /** A card that takes the focus as soon as it is rendered, which its list sees to. */
  wanted: string | null;
}

export const useHand = create<Hand>(() => ({ carried: null, wanted: null }));

const wantNone = (): void => useHand.setState({ wanted: null });

/** The wish ends when anything takes the focus, so that a card that shows up later cannot steal it. */
export function focusCard(wanted: string): void {
  addEventListener('focusin', wantNone, { once: true });
  useHand.setState({ wanted });
}

export const pickUp = (task: Task, by: Carried['by']): void =>
  useHand.setState({ carried: { task, by, target: null } });

export const putBack = (): void => useHand.setState({ carried: null });

export const aim = (target: Target | null): void =>
  useHand.setState(({ carried }) => ({ carried: carried && { ...carried, target } }));

/** The card may have moved on by itself since it was picked up. */
export const latest = (task: Task): Task => useTasks.getState().tasks?.get(task.id) ?? task;

export const planOf = ({ task, target }: Carried): Plan =>
  target ? planDrop(latest(task), target) : { kind: 'stay' };

export function describePlan(task: Task, plan: Plan): string {
  switch (plan.kind) {
    case 'stay':
      return t('stay');
    case 'act':
      return ACTIONS[plan.verb].label();
    case 'assign':
      return plan.agent === null ? t('unassign') : t('assign', { agent: nameOf(plan.agent) });
    case 'reorder':
      return t(plan.priority === task.priority ? 'reorder' : 'reprioritise');
    case 'refuse': {
      const waiting = plan.obstacle === 'startByHand' && latest(task).waiting;
      return waiting ? `${t(plan.obstacle)} ${say(waiting.phrase)}` : t(plan.obstacle);
    }
  }
}

async function carryOut(task: Task, plan: Plan): Promise<void> {
  const { id } = task;
  if (plan.kind === 'refuse') toast.error(describePlan(task, plan));
  if (plan.kind === 'act') await runAction(plan.verb, task);
  if (plan.kind === 'reorder')
    await perform('task.edit', { id, priority: plan.priority, position: plan.position });
  if (plan.kind === 'assign') {
    const assigned = await perform('task.assign', { id, assignee: plan.agent });
    if (assigned && plan.promote) await perform('task.promote', { id });
  }
}

export async function drop(): Promise<void> {
  const { carried } = useHand.getState();
  if (!carried) return;
  putBack();
  if (carried.by === 'keyboard') focusCard(carried.task.id);
  await carryOut(latest(carried.task), planOf(carried));
}
