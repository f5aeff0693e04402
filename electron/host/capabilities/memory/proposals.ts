// What the whole team reads changes only with the person there, or with their yes.
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { Run } from '#host/runs/run.ts';
import { refusalForModel } from '#host/runs/tool.ts';
import { bindingOf } from '#host/state/channels/bindings.ts';
import { closeItem, type OpenItem } from '#host/state/inbox/items.ts';
import { addProposal, openProposals } from '#host/state/inbox/proposals.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import { changeMemory, planEdit, type Wish } from './changes.ts';
import { storeOf } from './store.ts';

const MOST_OF_ONE_SESSION = 5;

/**
 * Whether the run answers the person. A chat's turn that a task's report began does not. Nor does one for a bot's user
 * or a program, who were given one agent and not the whole team.
 */
export function isAttended({ db }: CapabilitiesContext, { owner, conversation }: Run): boolean {
  if (owner.claim || bindingOf(db, conversation) || readValue(conversation, 'overHttp')) return false;
  const opening = readMessages(conversation).findLast((message) =>
    message.role === 'user' ? message.origin === 'person' : message.calls.length === 0,
  );
  return opening?.role === 'user';
}

/** Returns what to tell the model. */
export function propose(
  host: CapabilitiesContext,
  run: Run,
  project: string | undefined,
  wish: Wish,
): string {
  const { profile, session } = run.conversation;
  const plan = planEdit(host, storeOf(host, { project }).read(wish.target), wish);
  if (!plan) return 'It says that already.';
  const waiting = openProposals(host.board).filter(({ detail }) => detail.from?.session === session);
  if (waiting.length >= MOST_OF_ONE_SESSION)
    throw refusalForModel(`${waiting.length} proposals of yours wait for the person already. Make no more.`);
  const { before, after } = plan.edit;
  const from = { session, task: run.owner.claim?.task ?? null };
  return addProposal(host.board, profile, { project: project ?? null, before, after, from })
    ? 'Proposed to the person, who decides later. Go on.'
    : 'That has been put to the person before. Go on.';
}

/** `text` is the person's own wording. The entry still shows where it came from, and is forgotten with that. */
export function acceptProposal(host: CapabilitiesContext, item: OpenItem<'proposal'>, text?: string): void {
  const { project, before, after, from } = item.detail;
  const store = storeOf(host, { project: project ?? undefined });
  const target = project === null ? 'team' : 'project';
  // What it was to replace may have gone in the meantime.
  const match = store.read(target).entries.find((entry) => entry === before);
  const wish = { target, match, text: text ?? after ?? undefined } as const;
  changeMemory(host, store, wish, { profile: item.profile, session: from?.session });
  closeItem(host.board, item.id, 'accepted');
}
