import { type ComponentType, type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { create } from 'zustand';
import { AttachmentsField, ChecksField, WorkspaceField } from '../../files/fields.tsx';
import { host } from '../../host.ts';
import { useRoute } from '../../navigation.ts';
import {
  InheritedChecks,
  InheritedReviewerField,
  MergeField,
  TaskProjectField,
} from '../../projects/TaskProject.tsx';
import { Disclosure } from '../../ui/Disclosure.tsx';
import { Field } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Input, Textarea } from '../../ui/Input.tsx';
import { showOverlay } from '../../ui/overlay.tsx';
import { useSubmit } from '../../ui/submit.ts';
import { LabelledCheckbox } from '../../ui/Switch.tsx';
import { CapFields } from '../../usage/CapFields.tsx';
import { filterTasks } from '../layout.ts';
import { openTask, useBoardView } from '../store.ts';
import { AssigneeField, type FieldProps, PriorityField, RuntimeField, type TaskDraft } from './fields.tsx';
import { ParentsField } from './Parents.tsx';
import { t } from './strings.ts';

/** Below the title and description, two to a row. A wide one has the class `col-span-full`. */
const FIELDS: ComponentType<FieldProps>[] = [
  TaskProjectField,
  AssigneeField,
  InheritedReviewerField,
  ParentsField,
  AttachmentsField,
];

/** The same, folded away under "More options". */
const MORE_FIELDS: ComponentType<FieldProps>[] = [
  WorkspaceField,
  ChecksField,
  InheritedChecks,
  MergeField,
  PriorityField,
  RuntimeField,
  CapFields,
];

/** What was typed into a dialog that was then closed. The next blank one starts with it. */
const useUnsent = create<Pick<TaskDraft, 'title' | 'body'>>(() => ({ title: '' }));

async function send(draft: TaskDraft): Promise<void> {
  const task = await host.call('task.create', draft);
  const isInSight =
    useRoute.getState().screen === 'board' && filterTasks([task], useBoardView.getState().filter).length > 0;
  if (isInSight) return;
  toast.success(t('created', { title: task.title }), {
    action: { label: t('open'), onClick: () => openTask(task.id) },
  });
}

function NewTask({ initial, onClose }: { initial: TaskDraft; onClose: () => void }): ReactNode {
  const [draft, setDraft] = useState(initial);
  const change = (changes: Partial<TaskDraft>): void => setDraft((now) => ({ ...now, ...changes }));
  const ready = draft.title.trim() !== '';
  const form = useSubmit(ready, async () => {
    await send(draft);
    if (useUnsent.getState().title === initial.title) useUnsent.setState({ title: '' }, true);
    onClose();
  });
  function dismiss(): void {
    const { title, body } = draft;
    if (title !== initial.title || body !== initial.body) useUnsent.setState({ title, body });
    onClose();
  }
  const grid = (fields: ComponentType<FieldProps>[]): ReactNode => (
    <div className="grid grid-cols-2 gap-3">
      {fields.map((Item, index) => (
        <Item key={index} draft={draft} change={change} />
      ))}
    </div>
  );
  return (
    <FormDialog
      title={t('newTask')}
      form={form}
      action={t('create')}
      aside={
        <LabelledCheckbox
          label={t('triage')}
          checked={draft.triage ?? false}
          onChange={(triage) => change({ triage })}
        />
      }
      onClose={dismiss}
    >
      <Field label={t('title')}>
        <Input
          value={draft.title}
          maxLength={500}
          onChange={(event) => change({ title: event.target.value })}
        />
      </Field>
      <Field label={t('body')}>
        <Textarea
          value={draft.body ?? ''}
          placeholder={t('bodyHint')}
          className="min-h-20"
          onChange={(event) => change({ body: event.target.value })}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && form.submit()}
        />
      </Field>
      {grid(FIELDS)}
      <Disclosure summary={t('more')}>{grid(MORE_FIELDS)}</Disclosure>
    </FormDialog>
  );
}

/** Opens the dialog, from any screen, for the board that was last shown. */
export function newTask(initial: Partial<TaskDraft> = {}): void {
  const { board, filter } = useBoardView.getState();
  const words = initial.title === undefined ? useUnsent.getState() : { title: '' };
  showOverlay((close) => (
    <NewTask
      initial={{ ...words, board, assignee: filter.agent, project: filter.project, ...initial }}
      onClose={close}
    />
  ));
}
