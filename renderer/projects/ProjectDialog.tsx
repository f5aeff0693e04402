import { type ReactNode, useState } from 'react';
import { MERGE_MODES, type Project, type ProjectProposal, type ProjectSettings } from '#shared/project.ts';
import { ReviewerField } from '../board/form/fields.tsx';
import { ChecksField } from '../files/fields.tsx';
import { host } from '../host.ts';
import { Choice } from '../ui/Choice.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Field } from '../ui/Field.tsx';
import { FolderInput } from '../ui/FolderInput.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input, Textarea } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './strings.ts';

type Draft = Partial<ProjectSettings> & Pick<Project, 'name' | 'path'>;

interface PartProps<Key> {
  name: Key;
  hint?: string;
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
}

function Line({ name, hint, draft, change }: PartProps<'setup' | 'dev' | 'branch'>): ReactNode {
  return (
    <Field label={t(name)} hint={hint}>
      <Input
        className="font-mono text-xs"
        spellCheck={false}
        placeholder={name === 'branch' ? t('checkedOut') : undefined}
        defaultValue={draft[name] ?? ''}
        onChange={({ target }) => change({ [name]: target.value.trim() || null })}
      />
    </Field>
  );
}

function Lines({ name, hint, draft, change }: PartProps<'copy' | 'writable' | 'readable'>): ReactNode {
  const [text, setText] = useState(draft[name]?.join('\n') ?? '');
  return (
    <Field label={t(name)} hint={hint}>
      <Textarea
        className="font-mono text-xs/5"
        spellCheck={false}
        value={text}
        onChange={({ target: { value } }) => {
          setText(value);
          change({ [name]: value.split('\n').filter((line) => line.trim()) });
        }}
      />
    </Field>
  );
}

function SettingsDialog({ of, close }: { of: Project | ProjectProposal; close: () => void }): ReactNode {
  // Only what the person changes is sent, so that a path allowed meanwhile is not taken back.
  const [changes, setChanges] = useState<Partial<Draft>>({});
  const change = (more: Partial<Draft>): void => setChanges((now) => ({ ...now, ...more }));
  const isNew = 'hasIncludeFile' in of;
  const { name, path, setup, checks, copy, dev, repository } = of;
  const draft: Draft = { ...of, ...changes };
  const form = useSubmit(draft.name.trim() !== '', async () => {
    await (isNew
      ? host.call('project.add', { name, path, setup, checks, copy, dev, ...changes })
      : host.call('project.edit', { project: name, ...changes }));
    close();
  });
  const part = { draft, change };

  return (
    <FormDialog
      title={t(isNew ? 'add' : 'edit')}
      description={isNew ? t('proposed') : undefined}
      form={form}
      action={t(isNew ? 'confirm' : 'save')}
      onClose={close}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('name')}>
          <Input value={draft.name} onChange={(event) => change({ name: event.target.value })} />
        </Field>
        <ReviewerField draft={draft} change={change} />
        {!isNew && (
          <Field label={t('folder')} className="col-span-full">
            <FolderInput value={draft.path} onChange={(folder) => change({ path: folder })} />
          </Field>
        )}
        {repository && <Line name="setup" hint={t('setupHint')} {...part} />}
        <Line name="dev" hint={t('devHint')} {...part} />
        <ChecksField draft={draft} change={change} />
      </div>
      {repository && (
        <>
          <Lines name="copy" hint={t(isNew && of.hasIncludeFile ? 'copyAlso' : 'copyHint')} {...part} />
          <div className="grid grid-cols-2 gap-3">
            <Choice
              label={t('merge')}
              value={draft.merge ?? 'ask'}
              values={[...MERGE_MODES]}
              show={(mode) => t(mode)}
              onChange={(merge) => change({ merge })}
            />
            <Line name="branch" {...part} />
          </div>
        </>
      )}
      <Disclosure summary={t('more')} open={!isNew && of.writable.length + of.readable.length > 0}>
        <Lines name="writable" hint={t('pathsHint')} {...part} />
        <Lines name="readable" hint={t('pathsHint')} {...part} />
      </Disclosure>
    </FormDialog>
  );
}

function AddDialog({ close }: { close: () => void }): ReactNode {
  const [path, setPath] = useState('');
  const [proposal, setProposal] = useState<ProjectProposal>();
  const form = useSubmit(path.trim() !== '', async () =>
    setProposal(await host.call('project.propose', { path })),
  );
  if (proposal) return <SettingsDialog of={proposal} close={close} />;
  return (
    <FormDialog title={t('add')} form={form} action={t('next')} onClose={close}>
      <Field label={t('folder')} hint={t('addHint')}>
        <FolderInput value={path} onChange={setPath} />
      </Field>
    </FormDialog>
  );
}

export const addProject = (): void => showOverlay((close) => <AddDialog close={close} />);

export const editProject = (project: Project): void =>
  showOverlay((close) => <SettingsDialog of={project} close={close} />);
