// The tasks that were made from a chat, each shown at the point where it was made.
import { createContext, type ReactNode, use } from 'react';
import type { Task } from '#shared/board.ts';
import type { Message, Transcript } from '#shared/session.ts';
import { TaskLines } from '../history/TaskLines.tsx';
import { useHostQuery } from '../host.ts';
import { nameOf } from '../team/Agent.tsx';
import { addressOf } from './actions.ts';
import { t } from './strings.ts';

/** By the id of the message that they follow. */
const MadeTasks = createContext<Map<number | undefined, Task[]> | null>(null);

export function WithMadeTasks({
  transcript: { session, messages },
  children,
}: {
  transcript: Transcript;
  children: ReactNode;
}): ReactNode {
  const { data: tasks = [] } = useHostQuery('task.fromChat', addressOf(session), [
    'tasks.changed',
    'board.changed',
  ]);
  const after = Map.groupBy(
    tasks,
    (task) => (messages.findLast(({ createdAt }) => createdAt <= task.createdAt) ?? messages[0])?.id,
  );
  return <MadeTasks value={after}>{children}</MadeTasks>;
}

export function TasksAfter({ message }: { message: Message }): ReactNode {
  const tasks = use(MadeTasks)?.get(message.id);
  return (
    tasks && (
      <div className="py-2">
        <TaskLines title={t('tasksMade')} tasks={tasks} facts={({ assignee }) => [nameOf(assignee)]} />
      </div>
    )
  );
}
