import type { InboxItem } from '#shared/inbox.ts';
import type { Cli } from '../action.ts';

export function approvalPrompt({ kind, detail }: InboxItem): string {
  const approval = kind === 'approval' ? detail.approval : undefined;
  const answers = [
    'y to allow it once',
    approval?.repeatable && 'always to allow it from now on',
    approval?.needs && 'paths to allow those paths from now on',
    approval?.project && `project to allow them in ${approval.project} only`,
    'or n or a note to deny it',
  ];
  return `Type ${answers.filter(Boolean).join(', ')}.`;
}

/** Anything but a plain yes is a no. */
export function answerApproval(cli: Cli, { id }: InboxItem, line: string): Promise<InboxItem> {
  const word = line.trim().toLowerCase();
  if (/^(y|yes|always|paths|project)$/.test(word))
    return cli.call('inbox.approve', {
      id,
      always: word === 'always',
      paths: word === 'paths',
      projectPaths: word === 'project',
    });
  return cli.call('inbox.deny', { id, note: /^no?$/.test(word) ? '' : line });
}
