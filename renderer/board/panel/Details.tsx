import type { ComponentType, ReactNode } from 'react';
import type { TaskDetail } from '#shared/board.ts';
import { SavedChecks } from '../../files/fields.tsx';
import { host, perform } from '../../host.ts';
import { t as projects } from '../../projects/strings.ts';
import { nameOf } from '../../team/Agent.tsx';
import { formatTime } from '../../ui/format.ts';
import { SavedField } from '../../ui/SavedField.tsx';
import { CapFields } from '../../usage/CapFields.tsx';
import { Caps } from '../../usage/Caps.tsx';
import {
  AssigneeField,
  type FieldProps,
  PriorityField,
  ReviewerField,
  RuntimeField,
} from '../form/fields.tsx';
import { Parents, TaskTitle } from '../form/Parents.tsx';
import { t as form } from '../form/strings.ts';
import { openTask } from '../store.ts';
import { t } from './strings.ts';

/** Those whose changes `task.edit` takes. */
const FIELDS: ComponentType<FieldProps<'reviewer' | 'priority' | 'maxRuntime' | 'maxCost' | 'maxTokens'>>[] =
  [ReviewerField, PriorityField, RuntimeField, CapFields];

export function Details({ detail: { task, children } }: { detail: TaskDetail }): ReactNode {
  const { id } = task;
  return (
    <div className="space-y-3 p-4">
      <SavedField
        label={form('title')}
        value={task.title}
        save={(title) => host.call('task.edit', { id, title })}
      />
      <SavedField
        label={form('body')}
        placeholder={form('bodyHint')}
        multiline
        value={task.body}
        save={(body) => host.call('task.edit', { id, body })}
      />
      <SavedChecks id={id} />
      <div className="grid grid-cols-2 gap-3">
        <AssigneeField
          draft={task}
          change={({ assignee = null }) => void perform('task.assign', { id, assignee })}
        />
        {FIELDS.map((Item, index) => (
          <Item
            key={index}
            draft={task}
            change={(changes) => void perform('task.edit', { id, ...changes })}
          />
        ))}
      </div>
      <Caps task={id} />
      <Parents
        board={task.board}
        self={id}
        parents={task.parents}
        onAdd={(parent) => void perform('task.link', { parent, child: id })}
        onRemove={(parent) => void perform('task.unlink', { parent, child: id })}
      />
      <dl className="space-y-1 wrap-anywhere *:[dt]:pt-1.5 *:[dt]:font-medium">
        {children.length > 0 && <dt>{t('children')}</dt>}
        {children.map((child) => (
          <dd key={child}>
            <button
              type="button"
              className="text-left text-accent hover:underline"
              onClick={() => openTask(child)}
            >
              <TaskTitle id={child} />
            </button>
          </dd>
        ))}
        {task.project && <dt>{projects('project')}</dt>}
        {task.project && <dd className="text-dim">{task.project}</dd>}
        <dt>{form('folder')}</dt>
        <dd className="text-dim">{task.workspace ?? t('noFolderYet')}</dd>
        <dt>{t('origin')}</dt>
        <dd className="text-dim">
          {nameOf(task.createdBy)} · {formatTime(task.createdAt)}
        </dd>
      </dl>
    </div>
  );
}
