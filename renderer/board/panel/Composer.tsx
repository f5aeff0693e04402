import { ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { isFinished, type Task } from '#shared/board.ts';
import { perform } from '../../host.ts';
import { useAsk } from '../../inbox/store.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Textarea } from '../../ui/Input.tsx';
import { useBusy } from '../../ui/submit.ts';
import { ACTIONS, runAction, verbsFor } from '../actions.tsx';
import type { Verb } from '../move/plan.ts';
import { t } from './strings.ts';

/** By task, so that looking at another card loses nothing. */
const useDrafts = create<Record<string, string>>(() => ({}));

/** An inbox item, shown at the top of the panel, has its own controls for these. */
const ANSWERS: Verb[] = ['approve', 'requestChanges', 'unblock', 'block'];

function placeholderFor(task: Task, asks: boolean): string {
  if (task.status === 'running') return t('steer');
  if (isFinished(task)) return t('commentOrFeedback');
  return t(task.status === 'blocked' && !asks ? 'commentOrNote' : 'comment');
}

/** A comment, and what can be done to the task. Text that is typed goes along with an action as its note. */
export function Composer({ task, onAsk }: { task: Task; onAsk?: () => void }): ReactNode {
  const { id } = task;
  const text = useDrafts((drafts) => drafts[id] ?? '');
  const asks = useAsk(id) !== undefined;
  const [, start] = useBusy();
  const note = text.trim();

  const send = (usesNote: boolean, work: () => Promise<unknown>): void =>
    start(async () => {
      if ((await work()) && usesNote)
        useDrafts.setState((drafts) => ({ [id]: drafts[id]?.replace(text, '') }));
    });
  const comment = (): unknown => note && send(true, () => perform('task.comment', { id, body: note }));
  const verbs = verbsFor(task).filter((verb) => !(asks && ANSWERS.includes(verb)));
  const askAgent = (): unknown =>
    note && send(true, () => perform('task.ask', { id, question: note }).finally(onAsk));
  // A finished task's agent reads no comment.
  const isQuestion = onAsk !== undefined && isFinished(task);

  return (
    <div className="shrink-0 space-y-2 border-t px-4 py-3">
      <div className="flex items-end gap-1.5">
        <Textarea
          aria-label={t('comment')}
          placeholder={isQuestion ? t('askOrFeedback') : placeholderFor(task, asks)}
          className="max-h-32!"
          value={text}
          onChange={(event) => useDrafts.setState({ [id]: event.target.value })}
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
        {note && onAsk && (
          <Button className="px-2!" onClick={isQuestion ? comment : askAgent}>
            {t(isQuestion ? 'onlyComment' : 'ask')}
          </Button>
        )}
        {verbs.map((verb) => {
          const { icon, label, note: takes } = ACTIONS[verb];
          const run = (): void => send(!!takes, () => runAction(verb, task, note));
          if (verb === 'archive')
            return <IconButton key={verb} icon={icon} label={label()} className="ml-auto" onClick={run} />;
          return (
            <Button key={verb} icon={icon} className="px-2!" onClick={run}>
              {note && takes ? t('withNote', { action: label() }) : label()}
            </Button>
          );
        })}
      </div>
    </div>
  );
}
