import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { TaskDraft } from '../board/form/fields.tsx';
import { useBoardView } from '../board/store.ts';
import { host } from '../host.ts';
import { ProjectField } from '../projects/pickers.tsx';
import { agentOptions } from '../team/store.ts';
import { Field } from '../ui/Field.tsx';
import { FolderInput } from '../ui/FolderInput.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Textarea } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Select } from '../ui/Select.tsx';
import { useSubmit } from '../ui/submit.ts';
import { LabelledCheckbox } from '../ui/Switch.tsx';
import { CapFields } from '../usage/CapFields.tsx';
import { openGoal } from './place.ts';
import { t } from './strings.ts';

/** No agent can have this name. */
const USUAL_LEAD = '*';

/** Outside the dialog, so that closing it to look something up loses nothing. */
const useWords = create(() => ({ text: '' }));

function GiveGoal({ initial, onClose }: { initial?: string; onClose: () => void }): ReactNode {
  const { text } = useWords();
  const [lead, setLead] = useState(USUAL_LEAD);
  const [project, setProject] = useState(initial);
  const [folder, setFolder] = useState('');
  const [start, setStart] = useState(false);
  const [caps, setCaps] = useState<Pick<TaskDraft, 'maxCost' | 'maxTokens'>>({});

  const ready = text.trim() !== '';
  const form = useSubmit(ready, async () => {
    const { id } = await host.call('goal.create', {
      text,
      start,
      ...caps,
      project,
      folder: (!project && folder.trim()) || undefined,
      lead: lead === USUAL_LEAD ? undefined : lead,
      board: useBoardView.getState().board,
    });
    useWords.setState({ text: '' });
    onClose();
    openGoal(id);
  });

  return (
    <FormDialog
      title={t('give')}
      description={t('giveHint')}
      form={form}
      action={t('send')}
      aside={<LabelledCheckbox label={t('atOnce')} checked={start} onChange={setStart} />}
      onClose={onClose}
    >
      <Field label={t('goal')}>
        <Textarea
          value={text}
          className="min-h-20"
          onChange={(event) => useWords.setState({ text: event.target.value })}
          onEnter={form.submit}
        />
      </Field>
      <Field label={t('lead')}>
        <Select
          value={lead}
          options={[{ value: USUAL_LEAD, label: t('usualLead') }, ...agentOptions()]}
          onChange={setLead}
        />
      </Field>
      <ProjectField value={project} onChange={(chosen) => setProject(chosen?.name)} />
      {!project && (
        <Field label={t('folder')} hint={t('folderHint')}>
          <FolderInput value={folder} onChange={setFolder} />
        </Field>
      )}
      <div className="grid grid-cols-2 gap-3">
        <CapFields draft={caps} change={(changes) => setCaps({ ...caps, ...changes })} />
      </div>
    </FormDialog>
  );
}

export const giveGoalIn = (project: string | undefined): void =>
  showOverlay((close) => <GiveGoal initial={project} onClose={close} />);

export const giveGoal = (): void => giveGoalIn(useBoardView.getState().filter.project);
