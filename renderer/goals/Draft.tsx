// A plan that has not started, and the means to change it.
import { Play, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Task } from '#shared/board.ts';
import type { GoalDetail } from '#shared/goals.ts';
import { openTask } from '../board/store.ts';
import { host, perform } from '../host.ts';
import { Agent } from '../team/Agent.tsx';
import { agentOptions } from '../team/store.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Select } from '../ui/Select.tsx';
import { useSubmit } from '../ui/submit.ts';
import { askForText } from '../ui/TextDialog.tsx';
import { t } from './strings.ts';

export function DraftCard({ goal, task }: { goal: string; task: Task }): ReactNode {
  const { id, title, assignee } = task;
  return (
    <div
      role="group"
      aria-label={title}
      className="relative h-full rounded-lg border border-dashed border-dim/60 bg-card"
    >
      <button
        type="button"
        className="flex size-full flex-col justify-between rounded-lg px-2.5 py-2 text-left hover:bg-well"
        onClick={() => openTask(id)}
      >
        <span className="line-clamp-2 pr-5 font-medium wrap-anywhere">{title}</span>{' '}
        <span className="text-xs text-dim">
          <Agent name={assignee} />
        </span>
      </button>
      <IconButton
        icon={X}
        label={t('drop', { title })}
        className="absolute top-1 right-1"
        onClick={() => void perform('goal.drop', { id: goal, task: id })}
      />
    </div>
  );
}

function AddTask({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const [title, setTitle] = useState('');
  const [assignee, setAssignee] = useState('');
  const ready = title.trim() !== '' && assignee !== '';
  const form = useSubmit(ready, () => host.call('goal.add', { id, title, assignee }).then(onClose));
  return (
    <FormDialog title={t('add')} form={form} action={t('addAction')} onClose={onClose}>
      <Field label={t('title')}>
        <Input value={title} maxLength={500} onChange={(event) => setTitle(event.target.value)} />
      </Field>
      <Field label={t('agent')}>
        <Select value={assignee} options={agentOptions()} onChange={setAssignee} />
      </Field>
    </FormDialog>
  );
}

const revise = (id: string): Promise<boolean> =>
  askForText({
    title: t('revise'),
    description: t('reviseHint'),
    label: t('reviseLabel'),
    action: t('revise'),
    multiline: true,
    draftKey: `revise ${id}`,
    save: (note) => host.call('goal.revise', { id, note }),
  });

export function DraftActions({ goal: { id } }: { goal: GoalDetail }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2 rounded-lg border bg-attention-soft p-3">
      <p className="mr-auto">{t('draftHint')}</p>
      <div className="flex flex-wrap gap-2">
        <Button icon={Plus} onClick={() => showOverlay((close) => <AddTask id={id} onClose={close} />)}>
          {t('add')}
        </Button>
        <Button onClick={() => void revise(id)}>{t('revise')}</Button>
        <Button variant="primary" icon={Play} onClick={() => void perform('goal.start', { id })}>
          {t('start')}
        </Button>
      </div>
    </div>
  );
}
