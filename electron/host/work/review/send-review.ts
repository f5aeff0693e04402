// The person's comments on lines go to the agent as one request for changes.
import { maskSecrets } from '#host/agents/masking/mask.ts';
import { addComment } from '#host/state/board/edit.ts';
import { requestChanges } from '#host/state/board/review.ts';
import { reopenTask } from '#host/state/board/steer.ts';
import type { WorkContext } from '#host/work/context.ts';
import { taskOf } from '#host/work/tasks/views.ts';
import type { LineComment } from '#shared/api/review.ts';
import { isFinished, type Task } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { linesOfFiles } from './changes.ts';
import { type QuotedComment, requestText } from './request-text.ts';

const isQuoted = (comment: LineComment): comment is QuotedComment => comment.quote !== undefined;

async function withQuotes(host: WorkContext, id: string, comments: LineComment[]): Promise<QuotedComment[]> {
  const paths = comments.filter((it) => !isQuoted(it)).map(({ path }) => path);
  const files = paths.length > 0 ? await linesOfFiles(host, { id, onlyNew: false }, paths) : undefined;
  return comments.map((comment) => {
    if (isQuoted(comment)) return comment;
    const { path, side, line, endLine = line } = comment;
    const lines = files?.get(path)?.[side] ?? [];
    if (endLine >= line && endLine <= lines.length)
      return {
        ...comment,
        quote: lines
          .slice(line - 1, endLine)
          .join('')
          .replace(/\r?\n$/, ''),
      };
    const place = endLine === line ? line : `${line}-${endLine}`;
    throw new Refusal(
      `${path}:${place} is no place in that file, whose last line ${side === 'old' ? 'was' : 'is'} ${lines.length}. Nothing was sent.`,
      `${path}:${place} 不在该文件中，它共有 ${lines.length} 行。未发送任何内容。`,
    );
  });
}

/** Resolves to its writes, which so commit with the request's record. */
export async function sendReview(
  host: WorkContext,
  { id, note, comments }: { id: string; note: string; comments: LineComment[] },
): Promise<() => Task> {
  const { board } = host;
  if (!note && comments.length === 0)
    throw new Refusal(
      'Say what should change, in a note or on a line.',
      '请在意见或某一行的评论中说明需要怎么改。',
    );
  // Before a quote is cut, which could cut a secret in two.
  const text = requestText(note, maskSecrets(host.profiles, await withQuotes(host, id, comments)));
  return () => {
    const task = taskOf(host, id);
    const deliver = task.reviewing ? requestChanges : isFinished(task) ? reopenTask : addComment;
    deliver(board, id, PERSON, text);
    return taskOf(host, id);
  };
}
