// What keeps a card from running. The dispatcher obeys the same answer that the card shows.
import type { Waiting } from '#shared/board.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { isPaused } from '../board/board.ts';
import { type Card, unfinishedParentsOf } from '../board/cards.ts';
import { type OpenRun, openRuns } from '../board/run-records.ts';
import { overlaps } from '../board/workspace.ts';
import type { Host } from '../host.ts';
import { openItems } from '../inbox/items.ts';
import { awaitedBy } from '../lead/waits.ts';
import { describeCap, spentDailyCap } from '../usage/parking.ts';
import { accountOf, activeCooldown } from './cooldowns.ts';
import { waiting } from './waiting.ts';

/** The holds at one moment. Asking about many cards reads each agent's files once. */
export interface Holds {
  /** The open runs, less those that wait for a backend and so take no place. */
  runs: OpenRun[];
  /** What holds every ready card of an agent. */
  onAgent(assignee: string | null): Waiting | null;
  on(card: Card): Waiting | null;
}

function holdOnAgent(host: Host, name: string | null, runs: OpenRun[]): Waiting | null {
  if (name === null) return waiting.unassigned;
  if (name === PERSON) return waiting.review;
  if (!host.profiles.has(name)) return waiting.missingProfile(name);
  try {
    const cooldown = activeCooldown(host.dispatch.cooldowns, accountOf(host.profiles.endpoints(name)));
    const { max_in_progress: team, max_in_progress_per_profile: each = team } = host.profiles.team().kanban;
    if (isPaused(host.board)) return waiting.paused;
    const cap = spentDailyCap(host, name);
    if (cap) return waiting.budget(describeCap(cap));
    if (cooldown) return waiting.provider(cooldown.failure, cooldown.until);
    if (host.released.has(name)) return waiting.stopping;
    if (!host.dispatch.active) return waiting.noDispatcher;
    if (runs.length >= team) return waiting.teamFull(team);
    return runs.filter(({ profile }) => profile === name).length >= each
      ? waiting.agentFull(name, each)
      : null;
  } catch (error) {
    return waiting.noModel(phraseOf(error));
  }
}

function holdOnCard(card: Card, runs: OpenRun[]): Waiting | null {
  const { id, retryAt, workspaceKind } = card;
  if (runs.some(({ task }) => task === id)) return waiting.stopping;
  if (retryAt !== null && retryAt > Date.now()) return waiting.backoff(retryAt);
  const neighbour = workspaceKind !== 'shared' && runs.find((run) => overlaps(run, card));
  return neighbour ? waiting.workspace(neighbour.task) : null;
}

function outOfReach({ id }: Card, open: OpenRun[]): Waiting | null {
  const reason = open.find(({ task }) => task === id)?.unreachable;
  return reason ? waiting.outOfReach(id, JSON.parse(reason) as Phrase) : null;
}

export function surveyHolds(host: Host): Holds {
  const open = openRuns(host.board);
  const runs = open.filter(({ unreachable }) => !unreachable);
  const agents = new Map<string | null, Waiting | null>();
  let items: Map<string | null, InboxItem[]> | undefined;

  function onAgent(assignee: string | null): Waiting | null {
    if (!agents.has(assignee)) agents.set(assignee, holdOnAgent(host, assignee, runs));
    return agents.get(assignee) ?? null;
  }

  function on(card: Card): Waiting | null {
    switch (card.status) {
      case 'triage':
        return card.creator ? waiting.draft : waiting.triage;
      case 'todo':
        return waiting.parents([
          ...unfinishedParentsOf(host.board, card.id),
          ...awaitedBy(host.board, card.id),
        ]);
      case 'ready':
      case 'review':
        return outOfReach(card, open) ?? onAgent(card.agent) ?? holdOnCard(card, open);
      case 'blocked':
        items ??= Map.groupBy(openItems(host.board), ({ task }) => task);
        return waiting.person(
          card.id,
          JSON.parse(card.blockedReason as string) as Phrase,
          items.get(card.id)?.[0],
        );
      default:
        return null;
    }
  }

  return { runs, onAgent, on };
}
