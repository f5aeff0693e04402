// The controls that settle each kind of inbox item.
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { InboxItem } from '#shared/inbox.ts';
import { HandedInFiles } from '../files/HandedInFiles.tsx';
import { openGoal } from '../goals/place.ts';
import { t as goals } from '../goals/strings.ts';
import { perform } from '../host.ts';
import { MergeChoice } from '../merges/MergeChoice.tsx';
import { Output } from '../merges/Output.tsx';
import { navigate } from '../navigation.ts';
import { ReviewButton } from '../review/ReviewButton.tsx';
import { Button } from '../ui/Button.tsx';
import { Textarea } from '../ui/Input.tsx';
import { useBusy } from '../ui/submit.ts';
import { t } from './strings.ts';

interface ReplyProps {
  /** The item's. */
  id: string;
  label: string;
  action: string;
  choices?: string[];
  optional?: boolean;
  send: (text: string) => Promise<unknown>;
}

/** By item, so that leaving to look something up loses nothing. */
const useDrafts = create<Record<string, string>>(() => ({}));

function Reply({ id, label, action, choices = [], optional = false, send }: ReplyProps): ReactNode {
  const text = useDrafts((drafts) => drafts[id] ?? '');
  const [busy, start] = useBusy();
  const ready = !busy && (optional || text.trim() !== '');
  const submit = (reply: string): void => start(() => send(reply.trim()));
  return (
    <>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {[...new Set(choices)].map((choice) => (
          <Button
            key={choice}
            disabled={busy}
            className="h-auto! min-h-7 shrink! py-1 text-left whitespace-normal!"
            onClick={() => submit(choice)}
          >
            {choice}
          </Button>
        ))}
      </div>
      <div className="flex items-end gap-2">
        <Textarea
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => useDrafts.setState({ [id]: event.target.value })}
          onEnter={() => ready && submit(text)}
        />
        <Button variant="primary" className="h-8!" disabled={!ready} onClick={() => submit(text)}>
          {action}
        </Button>
      </div>
    </>
  );
}

export function AnswerQuestion({ item }: { item: InboxItem }): ReactNode {
  return (
    <Reply
      id={item.id}
      label={t('answerLabel')}
      action={t('answer')}
      choices={item.choices}
      send={(text) => perform('inbox.answer', { id: item.id, text })}
    />
  );
}

function JudgePlan({ id, goal }: { id: string; goal: string }): ReactNode {
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" onClick={() => void perform('inbox.approve', { id })}>
          {goals('start')}
        </Button>
        <Button onClick={() => openGoal(goal)}>{goals('seePlan')}</Button>
      </div>
      <Reply
        id={id}
        label={goals('reviseLabel')}
        action={goals('redraft')}
        send={(text) => perform('inbox.answer', { id, text })}
      />
    </>
  );
}

export function GiveVerdict({ item: { id, task, detail } }: { item: InboxItem<'review'> }): ReactNode {
  if (detail.isPlan && task) return <JudgePlan id={id} goal={task} />;
  return (
    <>
      {task && <HandedInFiles id={task} />}
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" onClick={() => void perform('inbox.approve', { id })}>
          {t('approve')}
        </Button>
        {task && <ReviewButton id={task} />}
      </div>
      <Reply
        id={id}
        label={t('changesLabel')}
        action={t('requestChanges')}
        send={(text) => perform('inbox.answer', { id, text })}
      />
    </>
  );
}

export function RetryFailure({ item }: { item: InboxItem<'failure'> }): ReactNode {
  const { id, task, profile } = item;
  const { project, output, isOutage } = item.detail;
  const settings = profile && !project && (
    <Button onClick={() => navigate({ screen: 'profile', profile, tab: 'model' })}>
      {t('agentSettings')}
    </Button>
  );
  if (isOutage) {
    return (
      <div className="flex gap-2">
        <Button variant="primary" onClick={() => void perform('inbox.answer', { id, text: 'now' })}>
          {t('retry')}
        </Button>
        {settings}
      </div>
    );
  }
  if (!task) return <AnswerQuestion item={item} />;
  return (
    <>
      <Output text={output} />
      {project && <Button onClick={() => navigate({ screen: 'projects' })}>{t('projectSettings')}</Button>}
      {settings}
      <Reply
        id={item.id}
        label={t('noteLabel')}
        action={t('retry')}
        optional
        send={(note) => perform('task.unblock', { id: task, note: note || undefined })}
      />
    </>
  );
}

export function DecideMerge({ item }: { item: InboxItem<'merge'> }): ReactNode {
  return (
    <>
      <MergeChoice item={item} />
      {item.detail.step !== 'held' && (
        <Reply
          id={item.id}
          label={t('changesLabel')}
          action={t('requestChanges')}
          send={(text) => perform('inbox.answer', { id: item.id, text })}
        />
      )}
    </>
  );
}
