import type { subagentApi } from '#shared/api/subagents.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Subagent } from '#shared/subagents.ts';
import type { Handlers } from '../handlers.ts';
import type { Host } from '../host.ts';
import type { History } from '../sessions/histories.ts';
import { conversationIn } from '../sessions/sessions.ts';
import { concludeOrphans } from './conclude.ts';
import { allChildren, type Child, conversationOf, descendantsOf, findChild } from './records.ts';
import { spendingOf } from './spending.ts';
import { cancelChild } from './stop.ts';

function historyOf(host: Host, profile: string): History {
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

export const subagentHandlers: Handlers<typeof subagentApi> = {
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
