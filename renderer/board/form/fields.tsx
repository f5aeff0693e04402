// The fields of a task. The dialog for a new task lists them, and a task's panel those that can still change.
import type { ReactNode } from 'react';
import type { Params } from '#shared/api/index.ts';
import { PERSON } from '#shared/profile.ts';
import { Agent, useAgents } from '../../team/Agent.tsx';
import { Choice } from '../../ui/Choice.tsx';
import { formatDuration } from '../../ui/format.ts';
import { t } from './strings.ts';

export type TaskDraft = Params<'task.create'>;

export interface FieldProps<Key extends keyof TaskDraft = keyof TaskDraft> {
  draft: Pick<TaskDraft, Key>;
  change: (changes: Partial<Pick<TaskDraft, Key>>) => void;
}

export function AssigneeField({ draft, change }: FieldProps<'assignee'>): ReactNode {
  return (
    <Choice
      label={t('agent')}
      value={draft.assignee ?? null}
      values={[null, ...useAgents()]}
      show={(name) => <Agent name={name} />}
      onChange={(assignee) => change({ assignee })}
    />
  );
}

export function ReviewerField({ draft, change }: FieldProps<'reviewer'>): ReactNode {
  return (
    <Choice
      label={t('reviewer')}
      value={draft.reviewer ?? null}
      values={[null, PERSON, ...useAgents()]}
      show={(name) => (name === null ? t('noReview') : <Agent name={name} />)}
      onChange={(reviewer) => change({ reviewer })}
    />
  );
}

const PRIORITIES = new Map([
  [2, 'urgent'],
  [1, 'high'],
  [0, 'normal'],
  [-1, 'low'],
] as const);

export const priorityName = (priority: number): string =>
  t(PRIORITIES.get(priority as 0) ?? 'priorityOf', { priority });

export function PriorityField({ draft, change }: FieldProps<'priority'>): ReactNode {
  return (
    <Choice
      label={t('priority')}
      value={draft.priority ?? 0}
      values={[...PRIORITIES.keys()]}
      show={priorityName}
      onChange={(priority) => change({ priority })}
    />
  );
}

const RUNTIMES = [5, 15, 30, 60, 120, 240, 480].map((minutes) => minutes * 60);

export function RuntimeField({ draft, change }: FieldProps<'maxRuntime'>): ReactNode {
  return (
    <Choice
      label={t('maxRuntime')}
      value={draft.maxRuntime ?? null}
      values={[null, ...RUNTIMES]}
      show={(seconds) => (seconds === null ? t('teamLimit') : formatDuration(seconds * 1000))}
      onChange={(maxRuntime) => change({ maxRuntime })}
    />
  );
}
