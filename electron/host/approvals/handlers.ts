import type { approvalApi } from '#shared/api/approvals.ts';
import type { Approval } from '#shared/approvals.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Handlers } from '../handlers.ts';
import type { Host } from '../host.ts';
import { goOnAfter } from '../inbox/go-on.ts';
import { closeItem, requireOpenItem } from '../inbox/items.ts';
import { APPROVED } from './gate.ts';
import { addStanding, listStanding, revokeStanding } from './standing.ts';

function allowAlways({ profiles }: Host, { id, profile }: InboxItem, approval: Approval): void {
  const { risks, repeatable, ...action } = approval;
  if (!repeatable || !profile) {
    throw new Refusal(
      `${id} can only be approved once. Do that with: troupe inbox approve ${id}`,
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

export const approvalHandlers: Handlers<typeof approvalApi> = {
  'inbox.deny'(host, { id, note = '' }) {
    const item = requireOpenItem(host.board, id);
    if (item.kind !== 'approval') {
      throw new Refusal(
        `${id} is a ${item.kind}, which cannot be denied. See how to settle it with: troupe inbox list`,
        `${id} 不是审批请求，无法拒绝。`,
      );
    }
    closeItem(host.board, id, note);
    goOnAfter(host, item, PERSON, { answer: note ? `Denied: ${note}` : 'Denied' });
    return item;
  },
  'approvals.list': ({ profiles }, { profile }) => listStanding(profiles, profile),
  'approvals.add': ({ profiles }, { profile, list, pattern }) =>
    addStanding(profiles, profile, list, pattern),
  'approvals.revoke': ({ profiles }, { profile, id }) => revokeStanding(profiles, profile, id),
};
