import { Pencil, Plus, Trash2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Memory, MemoryFile } from '#shared/memory.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { host, perform, useHostQuery } from '../host.ts';
import { ToolsetOff } from '../profile/ToolsetOff.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Loaded } from '../ui/States.tsx';
import { askForText } from '../ui/TextDialog.tsx';
import { Author } from './Author.tsx';
import { t } from './strings.ts';

const ENTRY = 'font-normal whitespace-pre-wrap';

function Entries({ profile, file }: { profile: string; file: MemoryFile }): ReactNode {
  const { target, entries, used, limit } = file;
  const edit = (match?: string): Promise<boolean> =>
    askForText({
      title: t(target),
      label: t('entry'),
      action: t('save'),
      initial: match,
      multiline: true,
      save: (text) =>
        match
          ? host.call('memory.replace', { profile, target, text, match })
          : host.call('memory.add', { profile, target, text }),
    });

  return (
    <Section title={t(target)} hint={t(`${target}Hint`)}>
      {entries.length === 0 && <p className="text-dim">{t('empty')}</p>}
      <Rows>
        {entries.map(({ text, change }, index) => (
          <Row
            key={index}
            title={<p className={ENTRY}>{text}</p>}
            below={<Author profile={profile} change={change} />}
          >
            {change?.session && (
              <IconButton
                icon={Undo2}
                label={t('revert')}
                onClick={() => perform('memory.revert', { profile, change: change.id })}
              />
            )}
            <IconButton icon={Pencil} label={t('edit')} onClick={() => edit(text)} />
            <IconButton
              icon={Trash2}
              label={t('remove')}
              onClick={() => perform('memory.remove', { profile, target, match: text })}
            />
          </Row>
        ))}
      </Rows>
      {used > limit && <p className="text-attention">{t('over')}</p>}
      <div className="flex items-center justify-between gap-3">
        <Button icon={Plus} onClick={() => edit()}>
          {t('add')}
        </Button>
        <span className="text-xs text-dim">{t('used', { used, limit })}</span>
      </div>
    </Section>
  );
}

function Changes({ profile, changes }: { profile: string; changes: Memory['changes'] }): ReactNode {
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
            below={<Author profile={profile} change={change} />}
          >
            {change.revertible && (
              <Button icon={Undo2} onClick={() => perform('memory.revert', { profile, change: change.id })}>
                {t('revert')}
              </Button>
            )}
          </Row>
        ))}
      </Rows>
    </Disclosure>
  );
}

export function MemoryTab({ profile: detail }: { profile: ProfileDetail }): ReactNode {
  const profile = detail.name;
  const query = useHostQuery('memory.show', { profile }, ['profiles.changed', 'session.deleted']);
  return (
    <Loaded query={query}>
      {({ files, changes }) => (
        <>
          <ToolsetOff profile={detail} toolset="memory" />
          {files.map((file) => (
            <Entries key={file.target} profile={profile} file={file} />
          ))}
          {changes.length > 0 && <Changes profile={profile} changes={changes} />}
        </>
      )}
    </Loaded>
  );
}
