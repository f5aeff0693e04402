import { ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { isFinished, type Task } from '#shared/board.ts';
import { perform } from '../../host.ts';
import { isWorkReview, useAsk } from '../../inbox/store.ts';
import { MergeActions } from '../../merges/MergeActions.tsx';
import { approveWork } from '../../review/approve.ts';
import { changeNotes, noteSent, useNotes } from '../../review/drafts.ts';
import { sendBack } from '../../review/RequestChanges.tsx';
import { ReviewButton } from '../../review/ReviewButton.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Textarea } from '../../ui/Input.tsx';
import { useBusy } from '../../ui/submit.ts';
import { ACTIONS, runAction, verbsFor } from '../actions.tsx';
import type { Verb } from '../move/plan.ts';
import { t } from './strings.ts';

/** An inbox item, shown at the top of the panel, has its own controls for these. */
const ANSWERS: Verb[] = ['approve', 'requestChanges', 'unblock', 'block'];

/** These also mind the comments that were written on lines. */
const VERDICTS: Partial<Record<Verb, (id: string) => Promise<void>>> = {
  approve: approveWork,
  requestChanges: sendBack,
};

function placeholderFor(task: Task, asks: boolean): string {
  if (task.status === 'running') return t('steer');
  if (task.reviewing) return t('commentOrVerdict');
  if (isFinished(task)) return t('commentOrFeedback');
  return t(task.status === 'blocked' && !asks ? 'commentOrNote' : 'comment');
}

/** A comment, and what can be done to the task, always in sight. Text that is typed goes along with an action as its note. */
export function Composer({ task, onAsk }: { task: Task; onAsk?: () => void }): ReactNode {
  const { id } = task;
  const text = useNotes(id, (notes) => notes.note);
  const ask = useAsk(id);
  const [, start] = useBusy();
  const note = text.trim();

  const send = (usesNote: boolean, work: () => Promise<unknown>): void =>
    start(async () => {
      if ((await work()) && usesNote) noteSent(id, text);
    });
  const comment = (): unknown => note && send(true, () => perform('task.comment', { id, body: note }));
  const isAnsweredAbove = (verb: Verb): boolean =>
    ask !== undefined && ANSWERS.includes(verb) && !(isWorkReview(ask) && verb in VERDICTS);
  const verbs = verbsFor(task).filter((verb) => !isAnsweredAbove(verb));
  const askAgent = (): unknown =>
    note && send(true, () => perform('task.ask', { id, question: note }).finally(onAsk));
  // A finished task's agent reads no comment.
  const isQuestion = onAsk !== undefined && isFinished(task);

  return (
    <div className="shrink-0 space-y-2 border-t px-4 py-3">
      <div className="max-h-[30vh] overflow-y-auto empty:hidden">
        {!task.reviewing && <MergeActions task={task} />}
      </div>
      <div className="flex items-end gap-1.5">
        <Textarea
          aria-label={t('comment')}
          placeholder={isQuestion ? t('askOrFeedback') : placeholderFor(task, ask !== undefined)}
          className="max-h-32!"
          value={text}
          onChange={(event) => changeNotes(id, { note: event.target.value })}
          onEnter={isQuestion ? askAgent : comment}
        />
        <IconButton
          variant="plain"
          icon={ArrowUp}
          label={t(isQuestion ? 'ask' : 'send')}
          className="size-8!"
          disabled={!note}
          onClick={isQuestion ? askAgent : comment}
        />
      </div>
      <div className="flex flex-wrap gap-1">
        {task.summary !== null && <ReviewButton id={id} />}
        {note && onAsk && (
          <Button className="px-2!" onClick={isQuestion ? comment : askAgent}>
            {t(isQuestion ? 'onlyComment' : 'ask')}
          </Button>
        )}
        {verbs.map((verb) => {
          const { icon, label, note: takes } = ACTIONS[verb];
          const verdict = VERDICTS[verb];
          const run = (): void =>
            verdict ? start(() => verdict(id)) : send(!!takes, () => runAction(verb, task, note));
          if (verb === 'archive')
            return <IconButton key={verb} icon={icon} label={label()} className="ml-auto" onClick={run} />;
          return (
            <Button
              key={verb}
              variant={verb === 'approve' ? 'primary' : 'plain'}
              icon={icon}
              className="px-2!"
              onClick={run}
            >
              {note && takes ? t('withNote', { action: label() }) : label()}
            </Button>
          );
        })}
      </div>
    </div>
  );
}
