import type { Handlers } from '#host/base/handlers.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { History } from '#host/state/sessions/histories.ts';
import { conversationIn } from '#host/state/sessions/sessions.ts';
import type { Child } from '#host/state/sessions/subagents.ts';
import { allChildren, conversationOf, descendantsOf, findChild } from '#host/state/sessions/subagents.ts';
import { spendingOf } from '#host/state/usage/ledger.ts';
import type { subagentApi } from '#shared/api/subagents.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Subagent } from '#shared/subagents.ts';
import { concludeOrphans } from './conclude.ts';
import { cancelChild } from './stop.ts';

function historyOf(host: CapabilitiesContext, profile: string): History {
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

export const subagentHandlers: Handlers<typeof subagentApi, CapabilitiesContext> = {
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
    await cancelChild(host, history, requireChild(history, id));
    return viewOf(history, requireChild(history, id));
  },
};
