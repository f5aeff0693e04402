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

export const questionText = ({ kind, message, choices, detail }: InboxItem): string =>
  kind === 'approval'
    ? approvalText(detail.approval)
    : [message, ...choices.map((choice) => `  - ${oneLine(choice)}`)].join('\n');
