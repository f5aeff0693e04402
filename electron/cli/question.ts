import { type Approval, describeNeed, RISKS, sandboxSide, visible } from '#shared/approvals.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { indent, oneLine } from './output.ts';

/** In full, since an item's message cuts a long command short. */
function approvalText(approval: Approval): string {
  const { risks, command, paths = [], directory, backend, reason, needs = [] } = approval;
  const side = sandboxSide(approval);
  const lines = [
    `${risks.map((risk) => RISKS[risk].en).join('. ')}:`,
    indent(command),
    ...paths.filter((path) => !command.includes(path)).map((path) => `Touches: ${path}`),
    directory && `Folder: ${directory}`,
    backend && `Backend: ${backend}`,
    side && `Runs: ${side.en}`,
    reason && `The agent’s reason: ${oneLine(reason)}`,
    ...needs.map((need) => `Can stay inside if it may: ${describeNeed(need).en}`),
  ];
  return visible(lines.filter(Boolean).join('\n'));
}

export const questionText = ({ kind, message, choices, detail }: InboxItem): string =>
  kind === 'approval'
    ? approvalText(detail.approval)
    : [
        ...(kind === 'proposal'
          ? [`For ${detail.project ? `the notes of ${detail.project}` : 'the team’s memory'}:`]
          : []),
        message,
        ...choices.map((choice) => `  - ${oneLine(choice)}`),
        ...('output' in detail && detail.output ? [indent(detail.output)] : []),
      ].join('\n');
