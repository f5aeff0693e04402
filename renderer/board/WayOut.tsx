// The button that would get a waiting task moving.
import type { ReactNode } from 'react';
import type { Task, WaitingKind } from '#shared/board.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { releaseLabel, releaseTask } from '../backend/release.ts';
import { openGoal } from '../goals/place.ts';
import { t as goals } from '../goals/strings.ts';
import { perform } from '../host.ts';
import { useAsk } from '../inbox/store.ts';
import { navigate } from '../navigation.ts';
import { t as projects } from '../projects/strings.ts';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { runAction } from './actions.tsx';
import { AssignItems } from './CardMenu.tsx';
import { openTask } from './store.ts';
import { t } from './strings.ts';

type Way = [label: string, go: () => unknown];

const toModel = ({ reviewing, reviewer, assignee }: Task): Way => [
  t('checkModel'),
  () => navigate({ screen: 'profile', profile: (reviewing ? reviewer : assignee) ?? '', tab: 'model' }),
];

/** Null where there is nothing to press. A task with no agent gets a menu instead. */
const WAYS_OUT: Record<
  Exclude<WaitingKind, 'unassigned' | 'missing_profile'>,
  ((task: Task, ask?: InboxItem) => Way | undefined) | null
> = {
  triage: (task) => [t('promote'), () => runAction('promote', task)],
  draft: ({ creator }) => [goals('seePlan'), () => openGoal(creator ?? undefined)],
  no_model: toModel,
  unreachable: toModel,
  out_of_reach: ({ id }) => [releaseLabel(), () => releaseTask(id)],
  paused: () => [t('resume'), () => perform('board.pause', { paused: false })],
  capacity: () => [t('limits'), () => navigate({ screen: 'settings' })],
  person: (task, ask) =>
    ask ? [t(`ask_${ask.kind}`), () => openTask(task.id)] : [t('unblock'), () => runAction('unblock', task)],
  parents: (task, ask) => ask && [t('ask_proposal'), () => openTask(task.id)],
  missing_project: () => [projects('locate'), () => navigate({ screen: 'projects' })],
  merging: null,
  no_dispatcher: null,
  budget: null,
  backoff: null,
  rate_limit: null,
  workspace: null,
  stopping: null,
  set_up: null,
};

const SMALL = 'relative h-6! px-2! text-xs';

export function WayOut({ task }: { task: Task }): ReactNode {
  const ask = useAsk(task.id);
  const kind = task.waiting?.kind;
  if (kind === 'unassigned' || kind === 'missing_profile') {
    return (
      <Menu align="start" trigger={<Button className={SMALL}>{t('assign')}</Button>}>
        <AssignItems task={task} role={task.reviewing ? 'reviewer' : 'assignee'} />
      </Menu>
    );
  }
  const way = kind && WAYS_OUT[kind]?.(task, ask);
  return (
    way && (
      <Button className={SMALL} onClick={() => void way[1]()}>
        {way[0]}
      </Button>
    )
  );
}
