import type { ReactNode } from 'react';
import type { InboxItem } from '#shared/inbox.ts';
import { host, perform } from '../host.ts';
import { navigate } from '../navigation.ts';
import { Button } from '../ui/Button.tsx';
import { askForText } from '../ui/TextDialog.tsx';
import { t } from './strings.ts';

export function DecideProposal({ item: { id, detail } }: { item: InboxItem<'proposal'> }): ReactNode {
  const { project, after } = detail;
  const where = project === null ? t('team') : t('project', { name: project });
  const reword = (initial: string): Promise<boolean> =>
    askForText({
      title: where,
      label: t('entry'),
      action: t('save'),
      initial,
      multiline: true,
      draftKey: id,
      save: (text) => host.call('inbox.answer', { id, text }),
    });
  return (
    <div className="flex flex-wrap gap-2">
      <Button variant="primary" onClick={() => perform('inbox.approve', { id })}>
        {t('accept')}
      </Button>
      {after !== null && <Button onClick={() => reword(after)}>{t('reword')}</Button>}
      <Button onClick={() => perform('inbox.deny', { id })}>{t('drop')}</Button>
      <Button
        variant="ghost"
        className="ml-auto"
        onClick={() => navigate({ screen: 'memory', project: project ?? undefined })}
      >
        {where}
      </Button>
    </div>
  );
}
