import { ArrowLeft, Ban, Check, ListTree, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { isFinished } from '#shared/board.ts';
import type { GoalDetail } from '#shared/goals.ts';
import { Card } from '../board/Card.tsx';
import { Graph } from '../board/graph/Graph.tsx';
import { Carrying } from '../board/move/Carrying.tsx';
import { Progress } from '../board/Progress.tsx';
import { openTask } from '../board/store.ts';
import { WayOut } from '../board/WayOut.tsx';
import { Result } from '../files/Deliverables.tsx';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { useAsk } from '../inbox/store.ts';
import { MergeChoice } from '../merges/MergeChoice.tsx';
import { IconButton } from '../ui/Button.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { confirmCancel } from './cancel.ts';
import { DraftActions, DraftCard } from './Draft.tsx';
import { Facts } from './Facts.tsx';
import { GOAL_EVENTS, openGoal } from './place.ts';
import { t } from './strings.ts';

async function cancel(id: string): Promise<void> {
  if (await confirmCancel()) await perform('goal.cancel', { id });
}

function Standing({ goal }: { goal: GoalDetail }): ReactNode {
  const { phase, task } = goal;
  if (phase === 'drafted') return <DraftActions goal={goal} />;
  if (phase === 'cancelled' || task.waiting?.kind === 'parents') return null;
  if (task.completedAt !== null) {
    return (
      task.summary && (
        <section aria-label={t('result')} className="space-y-1.5 rounded-lg border p-3">
          <h2 className="flex items-center gap-2 font-semibold text-good">
            <Check /> {t('result')}
          </h2>
          <Result id={task.id} summary={task.summary} />
        </section>
      )
    );
  }
  return (
    <div className="flex items-start justify-between gap-2 rounded-lg border p-3 [--lines:2]">
      <Progress task={task} />
      <WayOut task={task} />
    </div>
  );
}

function Plan({ goal: { id, phase, tasks } }: { goal: GoalDetail }): ReactNode {
  if (tasks.length === 0 && phase === 'cancelled')
    return <Empty icon={Ban} title={t('cancelledEmpty')} hint={t('cancelledEmptyHint')} />;
  if (tasks.length === 0)
    return phase === 'planning' && <Empty icon={ListTree} title={t('noTasks')} hint={t('noTasksHint')} />;
  return (
    <Graph
      // A task that joins the plan is brought into view.
      key={tasks.length}
      items={tasks}
      render={(task) =>
        task.status === 'triage' ? <DraftCard goal={id} task={task} /> : <Card task={task} inGraph />
      }
    />
  );
}

function Body({ goal }: { goal: GoalDetail }): ReactNode {
  const { task, folder, rounds } = goal;
  const ask = useAsk(task.id);
  return (
    <>
      <div
        tabIndex={0}
        className="max-h-[55%] shrink-0 space-y-3 overflow-y-auto border-b p-4 -outline-offset-2"
      >
        {task.body && <p className="line-clamp-4 wrap-anywhere whitespace-pre-wrap">{task.body}</p>}
        <Facts goal={goal}>
          {rounds.used > 1 && <span>{t('round', rounds)}</span>}
          {folder && <span className="font-mono wrap-anywhere">{folder}</span>}
        </Facts>
        <Standing goal={goal} />
        {ask?.kind === 'merge' && (
          <section aria-label={t('unmerged')} className="space-y-2 rounded-lg border bg-attention-soft p-3">
            <p>{say(ask.detail.phrase)}</p>
            <MergeChoice item={ask} />
          </section>
        )}
      </div>
      <Plan goal={goal} />
    </>
  );
}

export function GoalPage({ id }: { id: string }): ReactNode {
  const query = useHostQuery('goal.show', { id }, GOAL_EVENTS);
  const goal = query.data;
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <ScreenHeader>
        <IconButton icon={ArrowLeft} label={t('all')} className="-ml-2" onClick={() => openGoal()} />
        <h1 className="mr-auto truncate text-[15px] font-semibold" title={goal?.task.title}>
          {goal?.task.title ?? t('goals')}
        </h1>
        {goal && <IconButton icon={ScrollText} label={t('leadWork')} onClick={() => openTask(id)} />}
        {goal && !isFinished(goal.task) && (
          <IconButton icon={Ban} label={t('cancel')} onClick={() => void cancel(id)} />
        )}
      </ScreenHeader>
      <Loaded query={query}>{(loaded) => <Body goal={loaded} />}</Loaded>
      <Carrying />
    </div>
  );
}
