import type { InboxItem } from '#shared/inbox.ts';
import { oneLine } from './output.ts';

export const questionText = ({ message, choices }: InboxItem): string =>
  [message, ...choices.map((choice) => `  - ${oneLine(choice)}`)].join('\n');

/** The command that deals with an item. */
export function nextStep(item: InboxItem): string {
  switch (item.kind) {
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
