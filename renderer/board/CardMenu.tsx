import { Ellipsis, ListPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { isFinished, type Task } from '#shared/board.ts';
import { perform } from '../host.ts';
import { Agent, useAgents } from '../team/Agent.tsx';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx';
import { ACTIONS, runAction, verbsFor } from './actions.tsx';
import { newTask } from './form/NewTask.tsx';
import { t } from './strings.ts';

export function AssignItems({ task, role }: { task: Task; role: 'assignee' | 'reviewer' }): ReactNode {
  const { id } = task;
  const give = (name: string): unknown =>
    role === 'reviewer'
      ? perform('task.edit', { id, reviewer: name })
      : perform('task.assign', { id, assignee: name });
  return useAgents().map((name) => (
    <MenuItem key={name} disabled={name === task[role]} onSelect={() => give(name)}>
      <Agent name={name} />
    </MenuItem>
  ));
}

/** Rendered only while the menu is open. */
function Choices({ task }: { task: Task }): ReactNode {
  return (
    <>
      {verbsFor(task).map((verb) => (
        <MenuItem key={verb} icon={ACTIONS[verb].icon} onSelect={() => void runAction(verb, task)}>
          {ACTIONS[verb].label()}
        </MenuItem>
      ))}
      <MenuItem icon={ListPlus} onSelect={() => newTask({ parents: [task.id] })}>
        {t('followUp')}
      </MenuItem>
      {!isFinished(task) && (
        <>
          <MenuSeparator />
          <p className="caption px-2 py-1">{t('giveTo')}</p>
          <AssignItems task={task} role="assignee" />
        </>
      )}
    </>
  );
}

export function CardMenu({ task }: { task: Task }): ReactNode {
  const trigger = (
    <button
      type="button"
      aria-label={t('cardMenu', { title: task.title })}
      className="absolute top-1.5 right-1.5 rounded-md bg-hover p-1 opacity-0 group-hover:opacity-100 focus-visible:opacity-100 aria-expanded:opacity-100"
    >
      <Ellipsis />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <Choices task={task} />
    </Menu>
  );
}
