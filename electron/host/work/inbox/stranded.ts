import { archiveTask } from '#host/state/board/archive.ts';
import { unlinkTasks } from '#host/state/board/edit.ts';
import { reopenTask } from '#host/state/board/steer.ts';
import type { Board } from '#host/state/databases/board.ts';
import { STRANDED_ANSWERS } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';

/** Does what the person chose for a task whose parent was archived unfinished. */
export function answerStranded(board: Board, task: string, parent: string, text: string): void {
  const says = ({ en, zh }: Phrase): boolean => [en.toLowerCase(), zh].includes(text.trim().toLowerCase());
  if (says(STRANDED_ANSWERS.unlink)) return unlinkTasks(board, parent, task, PERSON);
  if (says(STRANDED_ANSWERS.reopen)) return reopenTask(board, parent, PERSON);
  if (says(STRANDED_ANSWERS.archive)) return archiveTask(board, task);
  const answers = Object.values(STRANDED_ANSWERS);
  throw new Refusal(
    `Answer with one of these: ${answers.map(({ en }) => `“${en}”`).join(', ')}.`,
    `请从以下回答中选一个：${answers.map(({ zh }) => `“${zh}”`).join('、')}。`,
  );
}
