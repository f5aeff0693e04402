import { Circle, CircleCheck, CircleDot, CircleSlash, ListChecks, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { isFinished, type TaskDetail } from '#shared/board.ts';
import { isOpen, type Todo } from '#shared/tools/todo.ts';
import { useHostQuery } from '../host.ts';
import { Fold } from '../transcript/Fold.tsx';
import { t } from './strings.ts';

const LOOKS: Record<Todo['status'], { Icon: LucideIcon; mark: string; words: string }> = {
  pending: { Icon: Circle, mark: 'text-dim', words: '' },
  in_progress: { Icon: CircleDot, mark: 'text-accent', words: 'font-medium' },
  completed: { Icon: CircleCheck, mark: 'text-good', words: 'text-dim' },
  cancelled: { Icon: CircleSlash, mark: 'text-dim', words: 'text-dim line-through' },
};

function Item({ todo: { content, status } }: { todo: Todo }): ReactNode {
  const { Icon, mark, words } = LOOKS[status];
  return (
    <li className="flex gap-2">
      <Icon aria-label={t(status)} className={`mt-0.5 shrink-0 ${mark}`} />
      <span className={`min-w-0 wrap-anywhere ${words}`}>{content}</span>
    </li>
  );
}

/** The agent's own checklist, for as long as something on it is open. */
export function Todos({ profile, session }: { profile: string; session: string }): ReactNode {
  const { data: todos = [] } = useHostQuery(
    'session.todos',
    { profile, session },
    (event) => event.type === 'todos.changed' && event.session === session,
  );
  const current = todos.find(({ status }) => status === 'in_progress') ?? todos.find(isOpen);
  if (!current) return null;
  const done = todos.filter(({ status }) => status === 'completed').length;
  const line = (
    <>
      <span>{t('progress', { done, all: done + todos.filter(isOpen).length })}</span>
      <span className="truncate text-ink">{current.content}</span>
    </>
  );
  return (
    <section aria-label={t('title')} className="rounded-lg border bg-card p-1">
      <Fold id="todos" icon={ListChecks} line={line}>
        <ul className="space-y-1 pr-2">
          {todos.map((todo, position) => (
            <Item key={position} todo={todo} />
          ))}
        </ul>
      </Fold>
    </section>
  );
}

export function TaskTodos({ detail: { task, runs } }: { detail: TaskDetail }): ReactNode {
  const run = runs.at(-1);
  return run && !isFinished(task) && <Todos profile={run.profile} session={run.session} />;
}
