import type { ReactNode } from 'react';
import type { TaskDraft } from '../board/form/fields.tsx';
import { useBoardView } from '../board/store.ts';
import { acceptsFolder } from '../files/new-folder.ts';
import { host } from '../host.ts';
import { ProjectField } from '../projects/pickers.tsx';
import { agentOptions } from '../team/store.ts';
import { LabelledCheckbox } from '../ui/Checkbox.tsx';
import { Field } from '../ui/Field.tsx';
import { FolderInput } from '../ui/FolderInput.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Textarea } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Select } from '../ui/Select.tsx';
import { useSubmit } from '../ui/submit.ts';
import { useDraft } from '../ui/useDraft.ts';
import { CapFields } from '../usage/CapFields.tsx';
import { openGoal } from './place.ts';
import { t } from './strings.ts';

/** No agent can have this name. */
const USUAL_LEAD = '*';

interface Fields extends Pick<TaskDraft, 'project' | 'maxCost' | 'maxTokens'> {
  text: string;
  lead: string;
  folder: string;
  start: boolean;
}

function GiveGoal({ initial, onClose }: { initial?: string; onClose: () => void }): ReactNode {
  const blank = { text: '', lead: USUAL_LEAD, project: initial, folder: '', start: false };
  const kept = useDraft<Fields>(`goal ${initial}`, blank);
  const { value: draft, change } = kept;
  const { text, lead, project, folder, start } = draft;

  const ready = text.trim() !== '';
  const form = useSubmit(ready, async () => {
    const path = (!project && folder.trim()) || undefined;
    const chosen = lead === USUAL_LEAD ? undefined : lead;
    if (!(await acceptsFolder(path && `dir:${path}`, chosen))) return;
    const { id } = await host.call('goal.create', {
      ...draft,
      folder: path,
      lead: chosen,
      board: useBoardView.getState().board,
    });
    onClose();
    kept.discard();
    openGoal(id);
  });

  return (
    <FormDialog
      title={t('give')}
      description={t('giveHint')}
      form={form}
      action={t('send')}
      aside={
        <LabelledCheckbox label={t('atOnce')} checked={start} onChange={(on) => change({ start: on })} />
      }
      kept={kept}
      onClose={onClose}
    >
      <Field label={t('goal')}>
        <Textarea
          value={text}
          className="min-h-20"
          onChange={(event) => change({ text: event.target.value })}
          onEnter={form.submit}
        />
      </Field>
      <Field label={t('lead')}>
        <Select
          value={lead}
          options={[{ value: USUAL_LEAD, label: t('usualLead') }, ...agentOptions()]}
          onChange={(name) => change({ lead: name })}
        />
      </Field>
      <ProjectField value={project} onChange={(chosen) => change({ project: chosen?.name })} />
      {!project && (
        <Field label={t('folder')} hint={t('folderHint')}>
          <FolderInput value={folder} onChange={(path) => change({ folder: path })} />
        </Field>
      )}
      <div className="grid grid-cols-2 gap-3">
        <CapFields draft={draft} change={change} />
      </div>
    </FormDialog>
  );
}

export const giveGoalIn = (project: string | undefined): void =>
  showOverlay((close) => <GiveGoal initial={project} onClose={close} />);

export const giveGoal = (): void => giveGoalIn(useBoardView.getState().filter.project);
