import { formatDuration } from '#shared/duration.ts';
import { atMost, codeBlock, listOf, paragraphs, shortened, squeezed } from '#shared/text.ts';
import type { Check, Receipt, Verdict } from '#shared/workspace.ts';

/** Within what GitHub takes, and what one argument of a program may be. */
const LONGEST_SUMMARY = 20_000;
const LONGEST_RECEIPT = 10_000;
const MOST_FILES = 30;

const VERDICTS: Record<Verdict, string> = {
  passed: 'Checks passed',
  failed: 'Checks failed',
  unchecked: 'Not checked',
};

function checkLine({ command, result }: Check): string {
  const ending = !result ? 'not run' : result.exitCode === null ? 'timed out' : `exit ${result.exitCode}`;
  return `${squeezed(command)} (${ending})`;
}

/** It has no check's output, and no path of the person's computer. */
export function pullRequestBody(
  summary: string,
  { verdict, checks, files, ms, tokens, cost }: Receipt,
): string {
  const names = files.map(({ kind, path }) => `${kind} ${squeezed(path)}`);
  const spent = [
    formatDuration(Math.ceil(ms / 1000)),
    `${tokens} tokens`,
    cost !== null && `$${cost.toFixed(2)}`,
  ];
  const receipt = paragraphs(
    listOf(VERDICTS[verdict], checks.map(checkLine)) || VERDICTS[verdict],
    listOf('Files', atMost(names, MOST_FILES)),
    spent.filter(Boolean).join(', '),
  );
  return paragraphs(
    // GitLab would obey a line such as `/merge`, in the person's name.
    shortened(summary, LONGEST_SUMMARY).replaceAll(/^([ \t]*)\/(?=\w+(\s|$))/gm, '$1\\/'),
    '### Receipt',
    codeBlock(shortened(receipt, LONGEST_RECEIPT)),
  ).replaceAll('\0', '');
}
