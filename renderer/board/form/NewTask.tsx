import { type ComponentType, type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { AttachmentsField, ChecksField, WorkspaceField } from '../../files/fields.tsx';
import { acceptsFolder } from '../../files/new-folder.ts';
import { host } from '../../host.ts';
import { useRoute } from '../../navigation.ts';
import {
  InheritedChecks,
  InheritedReviewerField,
  MergeField,
  TaskProjectField,
} from '../../projects/TaskProject.tsx';
import { LabelledCheckbox } from '../../ui/Checkbox.tsx';
import { Disclosure } from '../../ui/Disclosure.tsx';
import { Field } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Input, Textarea } from '../../ui/Input.tsx';
import { showOverlay } from '../../ui/overlay.tsx';
import { useSubmit } from '../../ui/submit.ts';
import { useDraft } from '../../ui/useDraft.ts';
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

async function send(draft: TaskDraft): Promise<void> {
  const task = await host.call('task.create', draft);
  const isInSight =
    useRoute.getState().screen === 'board' && filterTasks([task], useBoardView.getState().filter).length > 0;
  if (isInSight) return;
  toast.success(t('created', { title: task.title }), {
    action: { label: t('open'), onClick: () => openTask(task.id) },
  });
}

function NewTask({ given, onClose }: { given: Partial<TaskDraft>; onClose: () => void }): ReactNode {
  const { board, filter } = useBoardView();
  const kept = useDraft<TaskDraft>(`task ${board} ${JSON.stringify(given)}`, {
    title: '',
    board,
    assignee: filter.agent,
    project: filter.project,
    ...given,
  });
  const { value: draft, change } = kept;
  const [hadMore] = useState(Boolean(draft.workspace ?? draft.checks?.length));
  const form = useSubmit(draft.title.trim() !== '', async () => {
    if (!(await acceptsFolder(draft.workspace, draft.assignee))) return;
    await send(draft);
    onClose();
    kept.discard();
  });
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
      kept={kept}
      onClose={onClose}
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
      <Disclosure summary={t('more')} open={hadMore}>
        {grid(MORE_FIELDS)}
      </Disclosure>
    </FormDialog>
  );
}

/** Opens the dialog, from any screen, for the board that was last shown. */
export const newTask = (given: Partial<TaskDraft> = {}): void =>
  showOverlay((close) => <NewTask given={given} onClose={close} />);
