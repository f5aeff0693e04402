import type { approvalApi } from '#shared/api/approvals.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Handlers } from '../handlers.ts';
import { goOnAfter } from '../inbox/go-on.ts';
import { closeItem, requireOpenItem } from '../inbox/items.ts';
import { addStanding, listStanding, revokeStanding } from './standing.ts';

export const approvalHandlers: Handlers<typeof approvalApi> = {
  'inbox.deny'(host, { id, note = '' }) {
    const item = requireOpenItem(host.board, id);
    if (item.kind !== 'approval') {
      throw new Refusal(
        `${id} is a ${item.kind}, which cannot be denied. Settle it in the Inbox, or run: troupe inbox list`,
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
