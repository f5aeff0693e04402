// The controls that settle each kind of inbox item.
import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { choiceWords, type InboxItem, STRANDED_ANSWERS } from '#shared/inbox.ts';
import { desktop } from '../desktop.ts';
import { HandedInFiles, ReceiptLine } from '../files/HandedInFiles.tsx';
import { openGoal } from '../goals/place.ts';
import { t as goals } from '../goals/strings.ts';
import { attempt, perform } from '../host.ts';
import { say } from '../i18n.ts';
import { SignIn } from '../mcp/SignIn.tsx';
import { MergeChoice } from '../merges/MergeChoice.tsx';
import { Output } from '../merges/Output.tsx';
import { navigate } from '../navigation.ts';
import { approveWork } from '../review/approve.ts';
import { changeNotes, noteSent, useNotes } from '../review/drafts.ts';
import { sendBack } from '../review/RequestChanges.tsx';
import { ReviewButton } from '../review/ReviewButton.tsx';
import { t as schedules } from '../schedules/strings.ts';
import { Button } from '../ui/Button.tsx';
import { Textarea } from '../ui/Input.tsx';
import { confirm } from '../ui/overlay.tsx';
import { useBusy } from '../ui/submit.ts';
import { useDraft } from '../ui/useDraft.ts';
import { t } from './strings.ts';

type Draft = [text: string, change: (text: string) => void];

interface ReplyProps {
  draft: Draft;
  label: string;
  action: string;
  choices?: string[];
  labelOf?: (choice: string) => string;
  optional?: boolean;
  send: (text: string) => Promise<unknown>;
}

/** By item, so that leaving to look something up loses nothing. */
function useReply(item: string): Draft {
  const { value, change } = useDraft(`reply ${item}`, { text: '' });
  return [value.text, (text) => change({ text })];
}

/** The task's panel and its review have the same text. */
const useTaskNote = (task: string): Draft => [
  useNotes(task, ({ note }) => note),
  (note) => changeNotes(task, { note }),
];

function Reply({
  draft: [text, change],
  label,
  action,
  choices = [],
  labelOf = String,
  optional = false,
  send,
}: ReplyProps): ReactNode {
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
            {labelOf(choice)}
          </Button>
        ))}
      </div>
      <div className="flex items-end gap-2">
        <Textarea
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => change(event.target.value)}
          onEnter={() => ready && submit(text)}
        />
        <Button variant="primary" className="h-8!" disabled={!ready} onClick={() => submit(text)}>
          {action}
        </Button>
      </div>
    </>
  );
}

function DecideStranded({ id }: { id: string }): ReactNode {
  const [busy, start] = useBusy();
  return (
    <div className="flex flex-wrap gap-2">
      {Object.values(STRANDED_ANSWERS).map((answer) => (
        <Button
          key={answer.en}
          disabled={busy}
          onClick={() => start(() => perform('inbox.answer', { id, text: answer.en }))}
        >
          {say(answer)}
        </Button>
      ))}
    </div>
  );
}

export function AnswerQuestion({ item }: { item: InboxItem }): ReactNode {
  const { id, profile, choices } = item;
  const detail = item.kind === 'question' ? item.detail : {};
  const draft = useReply(id);
  if (detail.archivedParent) return <DecideStranded id={id} />;
  return (
    <>
      {profile && detail.signIn && <SignIn profile={profile} name={detail.signIn} />}
      {detail.page && (
        <Button
          icon={ExternalLink}
          onClick={() => void attempt(desktop.call('link.open', { url: detail.page ?? '' }))}
        >
          {URL.parse(detail.page)?.host}
        </Button>
      )}
      <Reply
        draft={draft}
        label={t(detail.signIn ? 'withoutSignIn' : 'answerLabel')}
        action={t('answer')}
        choices={choices}
        labelOf={(choice) => say(choiceWords(detail, choice))}
        send={(text) => perform('inbox.answer', { id, text })}
      />
    </>
  );
}

function JudgePlan({ id, goal }: { id: string; goal: string }): ReactNode {
  const draft = useReply(id);
  async function startPlan(): Promise<void> {
    const question = { title: t('startAnyway'), description: t('startAnywayHint'), action: goals('start') };
    if (!draft[0].trim() || (await confirm(question))) await perform('inbox.approve', { id });
  }
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" onClick={() => void startPlan()}>
          {goals('start')}
        </Button>
        <Button onClick={() => openGoal(goal)}>{goals('seePlan')}</Button>
      </div>
      <Reply
        draft={draft}
        label={goals('reviseLabel')}
        action={goals('redraft')}
        send={(text) => perform('inbox.answer', { id, text })}
      />
    </>
  );
}

function JudgeWork({ task }: { task: string }): ReactNode {
  const draft = useTaskNote(task);
  const [busy, start] = useBusy();
  return (
    <>
      <ReceiptLine id={task} />
      <HandedInFiles id={task} />
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" busy={busy} onClick={() => start(() => approveWork(task))}>
          {t(draft[0].trim() ? 'approveWithNote' : 'approve')}
        </Button>
        <ReviewButton id={task} />
      </div>
      <Reply
        draft={draft}
        label={t('changesLabel')}
        action={t('requestChanges')}
        send={() => sendBack(task)}
      />
    </>
  );
}

export function GiveVerdict({ item: { id, task, detail } }: { item: InboxItem<'review'> }): ReactNode {
  return task && (detail.isPlan ? <JudgePlan id={id} goal={task} /> : <JudgeWork task={task} />);
}

export function RetryFailure({ item }: { item: InboxItem<'failure'> }): ReactNode {
  const { id, task, profile } = item;
  const { project, output, isOutage, schedule } = item.detail;
  const draft = useReply(id);
  const settings = profile && !project && (
    <Button onClick={() => navigate({ screen: 'profile', profile, tab: 'model' })}>
      {t('agentSettings')}
    </Button>
  );
  if (isOutage || schedule) {
    return (
      <div className="flex gap-2">
        <Button variant="primary" onClick={() => void perform('inbox.answer', { id, text: 'now' })}>
          {t('retry')}
        </Button>
        {schedule ? (
          <Button onClick={() => navigate({ screen: 'schedules' })}>{schedules('title')}</Button>
        ) : (
          settings
        )}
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
        draft={draft}
        label={t('noteLabel')}
        action={t('retry')}
        optional
        send={(note) => perform('task.unblock', { id: task, note: note || undefined })}
      />
    </>
  );
}

export function DecideMerge({ item }: { item: InboxItem<'merge'> }): ReactNode {
  const { id, task, detail } = item;
  const about = task ?? id;
  const draft = useTaskNote(about);
  async function send(text: string): Promise<void> {
    if (await perform('inbox.answer', { id, text })) noteSent(about, draft[0]);
  }
  return (
    <>
      {task && detail.step === 'unmerged' && detail.tasks.includes(task) && <ReceiptLine id={task} />}
      <MergeChoice item={item} withNotes />
      {detail.step !== 'held' && (
        <Reply draft={draft} label={t('changesLabel')} action={t('requestChanges')} send={send} />
      )}
    </>
  );
}
