// A receipt as people read it.
import { formatDuration } from '#shared/duration.ts';
import { PERSON } from '#shared/profile.ts';
import { type Check, GAPS, type Receipt, type RecordGap } from '#shared/workspace.ts';
import { fileLine } from '../changes.ts';
import { indent, table } from '../output.ts';

const MOST_FILES = 20;

export const gapLines = (gaps: RecordGap[]): string[] => gaps.map((gap) => GAPS[gap].en);

export const checksText = (checks: Check[]): string =>
  table(
    checks.map(({ command, author, unsandboxed, result }) => [
      result ? (result.exitCode === null ? 'timed out' : `exit ${result.exitCode}`) : 'not run',
      command,
      unsandboxed ? 'outside the sandbox' : author === PERSON ? '' : `written by ${author}`,
    ]),
  );

export function receiptText(receipt: Receipt): string {
  const { verdict, checks, files, gaps, branch, pullRequest, ms, tokens, cost } = receipt;
  const spent = [
    formatDuration(Math.ceil(ms / 1000)),
    `${tokens} tokens`,
    cost === null ? 'cost unknown' : `$${cost.toFixed(4)}`,
  ];
  const lines = [
    verdict === 'unchecked' ? 'unchecked' : `checks ${verdict}`,
    indent(checksText(checks)),
    `${files.length} ${files.length === 1 ? 'file' : 'files'} changed`,
    ...files.slice(0, MOST_FILES).map((file) => indent(fileLine(file))),
    files.length > MOST_FILES && indent(`and ${files.length - MOST_FILES} more`),
    ...gapLines(gaps),
    branch &&
      `branch ${branch.name}, ${branch.mergedInto ? `merged into ${branch.mergedInto}` : 'not merged'}`,
    pullRequest?.url &&
      `${pullRequest.opened ? 'pull request' : 'pushed; open a pull request at'} ${pullRequest.url}`,
    ms > 0 && spent.join(', '),
  ];
  return `Receipt\n${indent(lines.filter(Boolean).join('\n'))}`;
}
