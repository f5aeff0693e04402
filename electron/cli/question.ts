import { type Approval, RISKS, visible } from '#shared/approvals.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { indent, oneLine } from './output.ts';

/** In full, since an item's message cuts a long command short. */
function approvalText({ risks, command, paths = [], directory, backend }: Approval): string {
  const lines = [
    `${risks.map((risk) => RISKS[risk].en).join('. ')}:`,
    indent(command),
    ...paths.filter((path) => !command.includes(path)).map((path) => `Touches: ${path}`),
    directory && `Folder: ${directory}`,
    backend && `Backend: ${backend}`,
  ];
  return visible(lines.filter(Boolean).join('\n'));
}

export const questionText = ({ message, choices, detail }: InboxItem): string =>
  detail.approval
    ? approvalText(detail.approval)
    : [message, ...choices.map((choice) => `  - ${oneLine(choice)}`)].join('\n');

/** The command that deals with an item. */
export function nextStep(item: InboxItem): string {
  switch (item.kind) {
    case 'approval':
      return `Allow it with \`troupe inbox approve ${item.id}\`, or refuse with \`troupe inbox deny ${item.id} [NOTE]\`.`;
    case 'question':
      return `Answer with \`troupe inbox answer ${item.id} TEXT\`.`;
    case 'review':
      return `Approve with \`troupe inbox approve ${item.id}\`, or ask for changes with \`troupe inbox answer ${item.id} TEXT\`.`;
    case 'budget':
      return `Add ${item.detail.cap?.unit === 'cost' ? 'dollars' : 'tokens'} with \`troupe inbox topup ${item.id} AMOUNT\`.`;
    case 'failure':
      return `Try again with \`troupe kanban unblock ${item.task}\`.`;
  }
}
