import { Eraser } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import type { TaskDetail } from '#shared/board.ts';
import { perform, useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { confirm } from '../ui/overlay.tsx';
import { t } from './strings.ts';

async function forget(id: string): Promise<void> {
  const question = { title: t('forget'), description: t('forgetHint'), action: t('forgetNow'), danger: true };
  const result = (await confirm(question)) && (await perform('task.forget', { id }));
  if (result) toast(result.kept.length > 0 ? t('kept', { count: result.kept.length }) : t('forgotten'));
}

/** What a task wrote to memory and skills, and the way to take it back. */
export function Lessons({ detail: { task } }: { detail: TaskDetail }): ReactNode {
  const { data = [] } = useHostQuery('task.lessons', { id: task.id }, ['profiles.changed', 'inbox.changed']);
  if (data.length === 0) return null;
  return (
    <Disclosure summary={t('taught', { count: data.length })}>
      <ul className="space-y-1">
        {data.map(({ kind, text }) => (
          <li key={`${kind} ${text}`} className="wrap-anywhere">
            <span className="text-dim">{t(`${kind}Lesson`)}</span> {text}
          </li>
        ))}
      </ul>
      <Button icon={Eraser} onClick={() => forget(task.id)}>
        {t('forget')}
      </Button>
    </Disclosure>
  );
}
