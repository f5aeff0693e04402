import { Pencil, Plus, Trash2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Memory, MemoryFile, MemoryOwner } from '#shared/memory.ts';
import { host, perform, useHostQuery } from '../host.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Loaded } from '../ui/States.tsx';
import { askForText } from '../ui/TextDialog.tsx';
import { Author } from './Author.tsx';
import { t } from './strings.ts';

const ENTRY = 'font-normal whitespace-pre-wrap';

function Entries({ owner, file }: { owner: MemoryOwner; file: MemoryFile }): ReactNode {
  const { target, entries, used, limit } = file;
  const title = t(target, { name: owner.project ?? '' });
  const edit = (match?: string): Promise<boolean> =>
    askForText({
      title,
      label: t('entry'),
      action: t('save'),
      initial: match,
      multiline: true,
      draftKey: JSON.stringify([owner, target, match]),
      save: (text) =>
        match
          ? host.call('memory.replace', { ...owner, target, text, match })
          : host.call('memory.add', { ...owner, target, text }),
    });

  return (
    <Section title={title} hint={t(`${target}Hint`)}>
      {entries.length === 0 && <p className="text-dim">{t(owner.profile ? 'empty' : 'sharedEmpty')}</p>}
      <Rows>
        {entries.map(({ text, change }, index) => (
          <Row
            key={index}
            title={<p className={ENTRY}>{text}</p>}
            below={<Author isShared={!owner.profile} change={change} />}
          >
            {change?.session && (
              <IconButton
                icon={Undo2}
                label={t('revert')}
                onClick={() => perform('memory.revert', { ...owner, change: change.id })}
              />
            )}
            <IconButton icon={Pencil} label={t('edit')} onClick={() => edit(text)} />
            <IconButton
              icon={Trash2}
              label={t('remove')}
              onClick={() => perform('memory.remove', { ...owner, target, match: text })}
            />
          </Row>
        ))}
      </Rows>
      {used > limit && owner.profile && <p className="text-attention">{t('over')}</p>}
      <div className="flex items-center justify-between gap-3">
        <Button icon={Plus} onClick={() => edit()}>
          {t('add')}
        </Button>
        <span className="text-xs text-dim">{t('used', { used, limit })}</span>
      </div>
    </Section>
  );
}

function Changes({ owner, changes }: { owner: MemoryOwner; changes: Memory['changes'] }): ReactNode {
  return (
    <Disclosure summary={t('changes')} className="text-base font-semibold">
      <p className="text-dim">{t('changesHint')}</p>
      <Rows>
        {changes.map((change) => (
          <Row
            key={change.id}
            title={
              <div className={ENTRY}>
                {change.before && (
                  <del className="block text-dim">
                    <span className="sr-only">{t('was')}</span>
                    {change.before}
                  </del>
                )}
                {change.after && (
                  <ins className="block no-underline">
                    <span className="sr-only">{t('now')}</span>
                    {change.after}
                  </ins>
                )}
              </div>
            }
            below={<Author isShared={!owner.profile} change={change} />}
          >
            {change.revertible && (
              <Button icon={Undo2} onClick={() => perform('memory.revert', { ...owner, change: change.id })}>
                {t('revert')}
              </Button>
            )}
          </Row>
        ))}
      </Rows>
    </Disclosure>
  );
}

/** The entries of an agent's, a project's or the team's memory, and its latest changes. */
export function MemoryList({ owner }: { owner: MemoryOwner }): ReactNode {
  const query = useHostQuery('memory.show', owner, ['profiles.changed', 'session.deleted']);
  return (
    <Loaded query={query}>
      {({ files, changes }) => (
        <>
          {files.map((file) => (
            <Entries key={file.target} owner={owner} file={file} />
          ))}
          {changes.length > 0 && <Changes owner={owner} changes={changes} />}
        </>
      )}
    </Loaded>
  );
}
