// Why a task waits. The dispatcher obeys the same answer that the card shows.
import { describeCap, spentDailyCap } from '#host/runs/budgets/caps.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import { mergingOfGoal } from '#host/state/board/goal-merges.ts';
import { findGoal } from '#host/state/board/goals.ts';
import { type OpenRun, openRuns } from '#host/state/board/run-records.ts';
import { readTask, type TaskRow, unfinishedParentsOf } from '#host/state/board/tasks.ts';
import { awaitedBy } from '#host/state/board/waits.ts';
import { isPaused } from '#host/state/databases/board.ts';
import { type OpenItem, openItems } from '#host/state/inbox/items.ts';
import { listProjects } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import { overlaps } from '#host/workspaces/leases/choose.ts';
import { describeMissing, isMissing } from '#host/workspaces/missing-project.ts';
import { isFinished, type Waiting } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import type { Project } from '#shared/project.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { activeCooldown } from './cooldowns.ts';
import { waiting } from './waiting.ts';

/** Why tasks wait, at one moment. Asking about many cards reads each agent's files once. */
export interface WaitReasons {
  /** The open runs, less those that wait for a backend and so take no place. */
  runs: OpenRun[];
  /** Why all of an agent's ready tasks wait. */
  onAgent(assignee: string | null): Waiting | null;
  on(card: TaskRow): Waiting | null;
}

function agentWaitReason(host: WorkContext, name: string | null, runs: OpenRun[]): Waiting | null {
  if (name === null) return waiting.unassigned;
  if (name === PERSON) return waiting.review;
  if (!host.profiles.has(name)) return waiting.missingProfile(name);
  try {
    const { account, isEstimated } = requireRuntime(host, name);
    const cooldown = activeCooldown(host.dispatch.cooldowns, account);
    const { max_in_progress: team, max_in_progress_per_profile: each = team } = host.profiles.team().kanban;
    if (isPaused(host.board)) return waiting.paused;
    const cap = spentDailyCap(host, name, isEstimated);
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

function taskWaitReason({ board }: WorkContext, card: TaskRow, runs: OpenRun[]): Waiting | null {
  const { id, retryAt, workspaceKind } = card;
  if (runs.some(({ task }) => task === id)) return waiting.stopping;
  if (retryAt !== null && retryAt > Date.now()) return waiting.backoff(retryAt);
  const neighbour = workspaceKind !== 'shared' && runs.find((run) => overlaps(run, card));
  return neighbour ? waiting.workspace(readTask(board, neighbour.task).title) : null;
}

function outOfReach({ id }: TaskRow, open: OpenRun[]): Waiting | null {
  const reason = open.find(({ task }) => task === id)?.unreachable;
  return reason ? waiting.outOfReach(id, JSON.parse(reason) as Phrase) : null;
}

export function readWaitReasons(host: WorkContext): WaitReasons {
  const open = openRuns(host.board);
  const runs = open.filter(({ unreachable }) => !unreachable);
  const agents = new Map<string | null, Waiting | null>();
  let items: Map<string | null, OpenItem[]> | undefined;
  let missing: Project[] | undefined;

  function onAgent(assignee: string | null): Waiting | null {
    if (!agents.has(assignee)) agents.set(assignee, agentWaitReason(host, assignee, runs));
    return agents.get(assignee) ?? null;
  }

  function onProject({ id, project: name, workspaceKind }: TaskRow): Waiting | null {
    if (name === null) return null;
    // A lead would otherwise report on work that may yet be sent back.
    if (findGoal(host.board, id) && mergingOfGoal(host.board, id) === 'moving') return waiting.merging;
    if (workspaceKind === 'scratch') return null;
    missing ??= listProjects(host.board).filter(isMissing);
    const project = missing.find((it) => it.name === name);
    return project ? waiting.missingProject(describeMissing(project)) : null;
  }

  function on(card: TaskRow): Waiting | null {
    switch (card.status) {
      case 'triage':
        return card.creator && !isFinished(readTask(host.board, card.creator))
          ? waiting.draft
          : waiting.triage;
      case 'todo':
        return waiting.parents([
          ...unfinishedParentsOf(host.board, card.id),
          ...awaitedBy(host.board, card.id),
        ]);
      case 'ready':
      case 'review':
        return (
          outOfReach(card, open) ?? onProject(card) ?? onAgent(card.agent) ?? taskWaitReason(host, card, open)
        );
      case 'running': {
        const command = host.dispatch.setUps.values().find(({ task }) => task === card.id)?.command;
        return command ? waiting.setUp(command) : null;
      }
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
