import { Plus, Target } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Goal } from '#shared/goals.ts';
import { useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { Facts } from './Facts.tsx';
import { giveGoal } from './GiveGoal.tsx';
import { GoalPage } from './GoalPage.tsx';
import { GOAL_EVENTS, openGoal } from './place.ts';
import { t } from './strings.ts';

function Rows({ goals }: { goals: Goal[] }): ReactNode {
  if (goals.length === 0) return <Empty icon={Target} title={t('empty')} hint={t('emptyHint')} />;
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <ul className="mx-auto max-w-3xl space-y-2 p-5">
        {goals.map((goal) => (
          <li key={goal.id}>
            <button
              type="button"
              className="w-full space-y-2 rounded-lg border bg-card p-3 text-left hover:border-dim/50"
              onClick={() => openGoal(goal.id)}
            >
              <span className="line-clamp-2 font-medium wrap-anywhere">{goal.task.title}</span>
              <Facts goal={goal} />
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

function GoalList(): ReactNode {
  const query = useHostQuery('goal.list', {}, GOAL_EVENTS);
  return (
    <>
      <ScreenHeader title={t('goals')}>
        <Button variant="primary" icon={Plus} className="ml-auto" onClick={giveGoal}>
          {t('give')}
        </Button>
      </ScreenHeader>
      <Loaded query={query}>{(goals) => <Rows goals={goals} />}</Loaded>
    </>
  );
}

export function GoalsScreen({ goal }: { goal?: string }): ReactNode {
  return goal ? <GoalPage key={goal} id={goal} /> : <GoalList />;
}
