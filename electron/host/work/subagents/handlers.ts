import type { Handlers } from '#host/base/handlers.ts';
import { concludeOrphans } from '#host/capabilities/subagents/conclude.ts';
import { cancelChild } from '#host/capabilities/subagents/stop.ts';
import { openItemIn } from '#host/state/inbox/items.ts';
import type { History } from '#host/state/sessions/histories.ts';
import { conversationIn } from '#host/state/sessions/sessions.ts';
import type { Child } from '#host/state/sessions/subagents.ts';
import { allChildren, conversationOf, descendantsOf, findChild } from '#host/state/sessions/subagents.ts';
import { spendingOf } from '#host/state/usage/ledger.ts';
import type { WorkContext } from '#host/work/context.ts';
import { goOnAfter } from '#host/work/inbox/answers.ts';
import type { subagentApi } from '#shared/api/subagents.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Subagent } from '#shared/subagents.ts';

function historyOf(host: WorkContext, profile: string): History {
  const history = host.sessions.of(profile);
  concludeOrphans(host, history);
  return history;
}

const viewOf = (history: History, { batch: _batch, resting, ...child }: Child): Subagent => ({
  ...child,
  paused: resting && child.state !== 'PENDING',
  usage: child.result?.usage ?? spendingOf(conversationOf(history, child)),
});

function requireChild(history: History, id: string): Child {
  const child = findChild(history, id);
  if (child) return child;
  throw new Refusal(
    `${history.profile} has no subagent "${id}". See them with: troupe -p ${history.profile} subagents list`,
    `${history.profile} 没有子智能体“${id}”。`,
  );
}

function rootSessionOf(history: History, session: string): string {
  const child = findChild(history, session);
  return child ? rootSessionOf(history, child.parent) : session;
}

export const subagentHandlers: Handlers<typeof subagentApi, WorkContext> = {
  'subagent.list'(host, { profile, session }) {
    const history = historyOf(host, profile);
    const children = session ? descendantsOf(conversationIn(history, session)) : allChildren(history);
    return children.map((child) => viewOf(history, child));
  },

  'subagent.show'(host, { profile, id }) {
    const history = historyOf(host, profile);
    const child = findChild(history, id);
    return child ? viewOf(history, child) : { id, state: 'UNKNOWN' };
  },

  async 'subagent.stop'(host, { profile, id }) {
    const history = historyOf(host, profile);
    const root = { profile, session: rootSessionOf(history, id) };
    const asked = openItemIn(host.board, root);
    await cancelChild(host, history, requireChild(history, id));
    // What it asked has gone with it, so nobody would ever answer the chat or task that was parked on that.
    if (asked && !openItemIn(host.board, root)) goOnAfter(host, asked, PERSON);
    return viewOf(history, requireChild(history, id));
  },
};
