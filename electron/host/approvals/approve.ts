import type { Approval } from '#shared/approvals.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Host } from '../host.ts';
import { goOnAfter } from '../inbox/go-on.ts';
import { closeItem } from '../inbox/items.ts';
import { APPROVED } from './gate.ts';
import { addStanding } from './standing.ts';

function allowAlways({ profiles }: Host, { id, profile }: InboxItem, approval: Approval): void {
  const { risks, repeatable, ...action } = approval;
  if (!repeatable || !profile) {
    throw new Refusal(
      `${id} can only be approved once. Do that in the Inbox, or run: troupe inbox approve ${id}`,
      `${id} 只能批准一次。`,
    );
  }
  // An MCP tool is hardly ever called twice with the same arguments.
  addStanding(profiles, profile, 'allow', risks[0] === 'mcp' ? { tool: action.tool } : action);
}

export function approveCall(host: Host, item: InboxItem, approval: Approval, always: boolean): InboxItem {
  if (always) allowAlways(host, item, approval);
  closeItem(host.board, item.id, APPROVED);
  goOnAfter(host, item, PERSON, { answer: always ? 'Allowed always' : 'Allowed once' });
  return item;
}
