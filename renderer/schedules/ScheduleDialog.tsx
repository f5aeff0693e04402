import type { ReactNode } from 'react';
import type { Schedule } from '#shared/api/schedules.ts';
import { PERSON } from '#shared/profile.ts';
import { ChecksField, WorkspaceField } from '../files/fields.tsx';
import { acceptsFolder } from '../files/new-folder.ts';
import { host, useHostQuery } from '../host.ts';
import { ProjectField } from '../projects/pickers.tsx';
import { Agent, useAgents } from '../team/Agent.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input, Textarea } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { useSubmit } from '../ui/submit.ts';
import { useDraft } from '../ui/useDraft.ts';
import { CapFields } from '../usage/CapFields.tsx';
import { blank, type Draft, draftOf, fromTemplate, type PartProps, type Template } from './draft.ts';
import { t } from './strings.ts';
import { TriggerFields } from './TriggerFields.tsx';

function Delivery({ draft: { profile, session }, change }: PartProps): ReactNode {
  const { data: chats = [] } = useHostQuery('session.list', { profile, source: 'chat' });
  const titleOf = (id: string): string => chats.find((chat) => chat.id === id)?.title ?? '…';
  return (
    <Choice
      label={t('deliver')}
      value={session}
      values={[null, ...chats.map(({ id }) => id)]}
      show={(id) => (id === null ? t('notification') : t('chat', { title: titleOf(id) }))}
      onChange={(id) => change({ session: id })}
    />
  );
}

function MoreFields({ draft, change }: PartProps): ReactNode {
  const { condition, workspace, project, reviewer } = draft;
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label={t('condition')} hint={t('conditionHint')} className="col-span-full">
        <Textarea
          value={condition ?? ''}
          spellCheck={false}
          className="font-mono text-xs/5"
          onChange={(event) => change({ condition: event.target.value })}
        />
      </Field>
      <WorkspaceField
        draft={{ workspace: workspace ?? undefined, project: project ?? undefined }}
        hint={t('folderHint')}
        change={(changes) => change({ workspace: changes.workspace ?? null })}
      />
      <ChecksField allInside draft={draft} change={({ checks }) => change({ checks })} />
      <CapFields draft={draft} change={change} />
      <Choice
        label={t('reviewer')}
        value={reviewer}
        values={[null, PERSON, ...useAgents()]}
        show={(name) => (name === null ? t(project ? 'usualReviewer' : 'noReviewer') : <Agent name={name} />)}
        onChange={(name) => change({ reviewer: name })}
      />
    </div>
  );
}

interface DialogProps {
  /** Of the schedule, if it is not new. */
  id?: string;
  /** Under which what is typed is kept when the dialog is closed. */
  draftKey: string;
  initial: Draft;
  close: () => void;
}

function ScheduleDialog({ id, draftKey, initial, close }: DialogProps): ReactNode {
  const kept = useDraft(`schedule ${draftKey}`, initial);
  const { value: draft, changes, change } = kept;
  const form = useSubmit(draft.prompt.trim() !== '', async () => {
    if (!(await acceptsFolder(changes.workspace, draft.profile))) return;
    await (id ? host.call('schedule.edit', { id, ...changes }) : host.call('schedule.create', draft));
    close();
    kept.discard();
  });

  return (
    <FormDialog title={t(id ? 'edit' : 'add')} form={form} action={t('save')} kept={kept} onClose={close}>
      <Field label={t('prompt')}>
        <Textarea
          className="min-h-16"
          value={draft.prompt}
          onChange={(event) => change({ prompt: event.target.value })}
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Choice
          label={t('agent')}
          value={draft.profile}
          values={useAgents()}
          show={(name) => <Agent name={name} />}
          onChange={(profile) => change({ profile, session: null })}
        />
        <Field label={t('name')}>
          <Input value={draft.name} onChange={(event) => change({ name: event.target.value })} />
        </Field>
      </div>
      <ProjectField
        value={draft.project}
        onChange={(project) => change({ project: project?.name ?? null })}
      />
      <TriggerFields draft={draft} change={change} />
      <Delivery draft={draft} change={change} />
      <Disclosure summary={t('options')}>
        <MoreFields draft={draft} change={change} />
      </Disclosure>
    </FormDialog>
  );
}

export const newSchedule = (template?: Template): void =>
  showOverlay((close) => (
    <ScheduleDialog
      draftKey={template ?? 'new'}
      initial={template ? fromTemplate(template) : blank()}
      close={close}
    />
  ));

export const editSchedule = (schedule: Schedule): void =>
  showOverlay((close) => (
    <ScheduleDialog id={schedule.id} draftKey={schedule.id} initial={draftOf(schedule)} close={close} />
  ));
