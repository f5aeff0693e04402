import type { InboxItem } from '#shared/inbox.ts';
import type { Cli } from '../action.ts';

export const approvalPrompt = ({ kind, detail }: InboxItem): string =>
  `Type y to allow it once${kind === 'approval' && detail.approval.repeatable ? ', always to allow it from now on' : ''}, or n or a note to deny it.`;

/** Anything but a plain yes is a no. */
export function answerApproval(cli: Cli, { id }: InboxItem, line: string): Promise<InboxItem> {
  const word = line.trim().toLowerCase();
  if (/^(y|yes|always)$/.test(word)) return cli.call('inbox.approve', { id, always: word === 'always' });
  return cli.call('inbox.deny', { id, note: /^no?$/.test(word) ? '' : line });
}
