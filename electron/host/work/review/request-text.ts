// Comments on lines, as the one message that the agent and the task's timeline get.
import type { LineComment } from '#shared/api/review.ts';
import { codeBlock, paragraphs, shortened } from '#shared/text.ts';

export type QuotedComment = LineComment & { quote: string };

const MOST_QUOTED_LINES = 20;
const LONGEST_QUOTED_LINE = 300;

function excerpt(quote: string): string {
  const lines = quote.split(/\r?\n/).map((line) => shortened(line, LONGEST_QUOTED_LINE));
  if (lines.length <= MOST_QUOTED_LINES) return lines.join('\n');
  return [...lines.slice(0, MOST_QUOTED_LINES / 2), '…', ...lines.slice(-MOST_QUOTED_LINES / 2)].join('\n');
}

function describe({ path, side, line, endLine = line, quote, body }: QuotedComment): string {
  const place = `${path}:${line}${endLine > line ? `-${endLine}` : ''}`;
  const heading = `### \`${place}\`${side === 'old' ? ', as it was before your change' : ''}`;
  return paragraphs(heading, codeBlock(excerpt(quote)), body);
}

export const requestText = (note: string, comments: QuotedComment[]): string =>
  paragraphs(
    note,
    ...comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line).map(describe),
  );
