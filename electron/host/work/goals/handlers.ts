import type { Handlers } from '#host/base/handlers.ts';
import { cancelGoal, dropFromPlan } from '#host/state/board/archive.ts';
import { createTask } from '#host/state/board/edit.ts';
import { mergingOfGoal } from '#host/state/board/goal-merges.ts';
import type { GoalRecord } from '#host/state/board/goals.ts';
import {
  costOfTask,
  insertGoal,
  isDrafted,
  keptUnder,
  listGoals,
  readGoal,
} from '#host/state/board/goals.ts';
import { roundsUsed } from '#host/state/board/lineage.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { readProject } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import { canLead } from '#host/work/tasks/fallback.ts';
import { taskOf, tasksOf } from '#host/work/tasks/views.ts';
import { placeTask } from '#host/workspaces/leases/place.ts';
import { requirePresent } from '#host/workspaces/missing-project.ts';
import type { goalApi } from '#shared/api/goals.ts';
import type { Goal, GoalDetail, GoalPhase } from '#shared/goals.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { titleOf } from '#shared/text.ts';
import { requireDrafted, revisePlan, startPlan } from './plan.ts';

const AFTER_REPORT = { waiting: 'unmerged', moving: 'merging', settled: 'done' } as const;

function phaseOf({ board }: WorkContext, { id, started }: GoalRecord, tasks: number): GoalPhase {
  const { status, completedAt, project } = readTask(board, id);
  if (completedAt !== null) return project === null ? 'done' : AFTER_REPORT[mergingOfGoal(board, id)];
  if (status === 'archived') return 'cancelled';
  if (isDrafted(board, id)) return 'drafted';
  return started && tasks > 0 ? 'working' : 'planning';
}

export function goalOf(host: WorkContext, id: string): Goal {
  const goal = readGoal(host.board, id);
  const cards = keptUnder(host.board, id);
  return {
    id,
    phase: phaseOf(host, goal, cards.length),
    task: taskOf(host, id),
    folder: goal.folder,
    progress: { done: cards.filter(({ completedAt }) => completedAt !== null).length, total: cards.length },
    usage: costOfTask(host.board, id),
  };
}

export const detailOf = (host: WorkContext, id: string): GoalDetail => ({
  ...goalOf(host, id),
  tasks: tasksOf(host, keptUnder(host.board, id)),
  rounds: {
    used: roundsUsed(host.board, { origin: id, id }),
    limit: host.profiles.team().kanban.max_rounds,
  },
});

const STARTER_LEAD = 'lead';
const TITLE_LENGTH = 120;

function leadOf(host: WorkContext, named: string | undefined): string {
  const { profiles } = host;
  const lead =
    named ??
    profiles.team().kanban.orchestrator_profile ??
    (profiles.has(STARTER_LEAD) ? STARTER_LEAD : profiles.active());
  profiles.require(lead);
  if (canLead(host, lead)) return lead;
  throw new Refusal(
    `${lead} cannot hand out tasks. Switch its kanban toolset on, or give the goal to another agent.`,
    `${lead} 无法分派任务。请在它的工具设置中开启看板，或把目标交给其他智能体。`,
  );
}

/** A handler that changes one goal and answers with it. */
const changing =
  <Params extends { id: string }>(change: (host: WorkContext, params: Params, goal: GoalRecord) => void) =>
  (host: WorkContext, params: Params): GoalDetail => {
    change(host, params, readGoal(host.board, params.id));
    return detailOf(host, params.id);
  };

export const goalHandlers: Handlers<typeof goalApi, WorkContext> = {
  async 'goal.create'(host, { text, folder, project, start, lead, board, ...caps }) {
    const assignee = leadOf(host, lead);
    if (project !== undefined) requirePresent(readProject(host.board, project));
    // In a project the lead only reads, so it gets no worktree.
    const chosen = await placeTask(host, {
      assignee,
      project,
      workspace: folder ? `dir:${folder}` : 'scratch',
    });
    const title = titleOf(text, TITLE_LENGTH);
    const body = title === text ? '' : text;
    return () => {
      const fields = { ...chosen, ...caps, title, body, board, assignee, inherits: false };
      const id = createTask(host.board, fields, PERSON);
      insertGoal(host.board, { id, folder: chosen.workspace, started: start });
      return detailOf(host, id);
    };
  },
  'goal.list': (host) => listGoals(host.board).map((id) => goalOf(host, id)),
  'goal.show': (host, { id }) => detailOf(host, id),

  'goal.start': changing(({ board }, { id }) => {
    requireDrafted(board, id);
    startPlan(board, id);
  }),
  'goal.revise': changing(({ board }, { id, note }) => {
    requireDrafted(board, id);
    revisePlan(board, id, note);
  }),
  async 'goal.add'(host, { id, title, assignee }) {
    const { board, profiles } = host;
    const { folder } = readGoal(board, id);
    const goal = readTask(board, id);
    profiles.require(assignee);
    const workspace = folder ? `dir:${folder}` : undefined;
    const chosen = await placeTask(host, { assignee, workspace, inherited: goal.project });
    return () => {
      requireDrafted(board, id);
      createTask(board, { ...chosen, title, assignee, board: goal.board, creator: id, triage: true }, PERSON);
      return detailOf(host, id);
    };
  },
  'goal.drop': changing(({ board }, { id, task }) => dropFromPlan(board, id, task)),
  'goal.cancel': changing(({ board }, { id }) => cancelGoal(board, id)),
};
