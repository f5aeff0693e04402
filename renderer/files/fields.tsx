// The fields of a task that are about its files: where it works, what it is handed, and how it is checked.
import { Paperclip, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PERSON } from '#shared/profile.ts';
import { LIMITS } from '#shared/workspace.ts';
import type { FieldProps } from '../board/form/fields.tsx';
import { t as form } from '../board/form/strings.ts';
import { host, perform } from '../host.ts';
import { pickFiles } from '../paths.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Checkbox } from '../ui/Checkbox.tsx';
import { Field } from '../ui/Field.tsx';
import { FolderInput } from '../ui/FolderInput.tsx';
import { formatSize } from '../ui/format.ts';
import { Textarea } from '../ui/Input.tsx';
import { SavedField } from '../ui/SavedField.tsx';
import { Select } from '../ui/Select.tsx';
import { useReceipt } from './queries.ts';
import { t } from './strings.ts';

const USES = ['dir', 'worktree', 'shared'] as const;

export function WorkspaceField({
  draft,
  change,
  hint = form('folderHint'),
}: FieldProps<'workspace' | 'project'> & { hint?: string }): ReactNode {
  const [, kind = 'dir', path = ''] = /^(\w+):(.*)$/s.exec(draft.workspace ?? '') ?? [];
  const workIn = (folder: string, use = kind): void =>
    change({ workspace: folder.trim() ? `${use}:${folder}` : undefined });
  return (
    <>
      <Field label={form('folder')} hint={path || draft.project ? undefined : hint} className="col-span-full">
        <FolderInput value={path} onChange={workIn} />
      </Field>
      {path && (
        <Select
          aria-label={t('folderUse')}
          className="col-span-full -mt-1.5"
          value={kind}
          options={USES.map((value) => ({ value, label: t(value) }))}
          onChange={(use) => workIn(path, use)}
        />
      )}
    </>
  );
}

function Attached({
  name,
  title,
  onRemove,
}: {
  name: string;
  title?: string;
  onRemove: () => void;
}): ReactNode {
  return (
    <span title={title} className="flex max-w-full items-center rounded-md bg-well pl-2">
      <span className="truncate">{name}</span>
      <IconButton icon={X} label={t('detach', { name })} onClick={onRemove} />
    </span>
  );
}

export function AttachmentsField({
  draft: { attachments = [], attachFrom },
  change,
}: FieldProps<'attachments' | 'attachFrom'>): ReactNode {
  async function add(): Promise<void> {
    const picked = await pickFiles();
    change({ attachments: [...new Set([...attachments, ...picked])] });
  }
  return (
    <div
      role="group"
      aria-label={t('attachments')}
      className="col-span-full flex flex-wrap items-center gap-1.5"
    >
      <p className="w-full font-medium">{t('attachments')}</p>
      <Button icon={Paperclip} onClick={() => void add()}>
        {t('attach')}
      </Button>
      {attachments.map((path) => {
        const name = path.split(/[\\/]/).at(-1) ?? path;
        const remove = (): void => change({ attachments: attachments.filter((it) => it !== path) });
        return <Attached key={path} name={name} title={path} onRemove={remove} />;
      })}
      {attachFrom && <Attached name={t('fromChat')} onRemove={() => change({ attachFrom: undefined })} />}
      {attachments.length === 0 && !attachFrom && (
        <span className="text-xs text-dim">
          {t('attachHint', { limit: formatSize(LIMITS.attachmentBytes) })}
        </span>
      )}
    </div>
  );
}

const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim());

interface OutsideProps {
  /** The checks that the person wrote. */
  commands: string[];
  marked: string[];
  onChange: (marked: string[]) => void;
}

function OutsideMarks({ commands, marked, onChange }: OutsideProps): ReactNode {
  if (commands.length === 0) return null;
  return (
    <div role="group" aria-label={t('runOutside')} className="col-span-full space-y-1">
      <p className="font-medium">{t('runOutside')}</p>
      {[...new Set(commands)].map((command) => (
        <label key={command} className="flex items-center gap-2">
          <Checkbox
            checked={marked.includes(command)}
            onChange={(on) => onChange(on ? [...marked, command] : marked.filter((it) => it !== command))}
          />
          <code title={command} className="truncate text-xs">
            {command}
          </code>
        </label>
      ))}
      <p className="text-xs text-dim">{t('runOutsideHint')}</p>
    </div>
  );
}

/** With `allInside`, none can be marked to run outside the sandbox. */
export function ChecksField({
  draft,
  change,
  allInside,
}: FieldProps<'checks' | 'unsandboxedChecks'> & { allInside?: boolean }): ReactNode {
  const [text, setText] = useState(draft.checks?.join('\n') ?? '');
  const { checks = [], unsandboxedChecks: marked = [] } = draft;
  return (
    <>
      <Field label={t('checks')} hint={t('checksHint')} className="col-span-full">
        <Textarea
          value={text}
          placeholder="npm test"
          spellCheck={false}
          className="font-mono text-xs/5"
          onChange={({ target: { value } }) => {
            setText(value);
            const lines = checksIn(value, checks);
            change({ checks: lines, unsandboxedChecks: marked.filter((it) => lines.includes(it)) });
          }}
        />
      </Field>
      <OutsideMarks
        commands={allInside ? [] : checks}
        marked={marked}
        onChange={(unsandboxedChecks) => change({ unsandboxedChecks })}
      />
    </>
  );
}

/** A check of several lines, as the command line can make, stays one check for as long as its text does. */
function checksIn(text: string, known: string[]): string[] {
  const whole = known.filter((command) => command.includes('\n') && text.includes(command));
  return [...whole, ...linesOf(whole.reduce((rest, command) => rest.replace(command, ''), text))];
}

export function SavedChecks({ id }: { id: string }): ReactNode {
  const checks = useReceipt(id).data?.checks;
  if (!checks) return null;
  const commands = checks.map(({ command }) => command);
  return (
    <>
      <SavedField
        label={t('checks')}
        hint={t('checksHint')}
        multiline
        value={commands.join('\n')}
        save={(text) => host.call('task.setChecks', { id, checks: checksIn(text, commands) })}
      />
      <OutsideMarks
        commands={checks.filter(({ author }) => author === PERSON).map(({ command }) => command)}
        marked={checks.filter(({ unsandboxed }) => unsandboxed).map(({ command }) => command)}
        onChange={(unsandboxedChecks) =>
          void perform('task.setChecks', { id, checks: commands, unsandboxedChecks })
        }
      />
    </>
  );
}
