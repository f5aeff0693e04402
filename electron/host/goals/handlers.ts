import type { goalApi } from '#shared/api/goals.ts';
import type { GoalDetail } from '#shared/goals.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { titleOf } from '#shared/text.ts';
import { readCard } from '../board/cards.ts';
import { createCard } from '../board/edit.ts';
import { defaultWorkspace, parseWorkspace } from '../board/workspace.ts';
import type { Handlers } from '../handlers.ts';
import type { Host } from '../host.ts';
import { listToolsets } from '../tools/catalog.ts';
import { cancelGoal, dropFromPlan, requireDrafted, revisePlan, startPlan } from './plan.ts';
import { type GoalRecord, readGoal } from './records.ts';
import { detailOf, goalOf } from './views.ts';

const STARTER_LEAD = 'lead';
const TITLE_LENGTH = 120;
const PLAIN = { priority: 0, reviewer: null, maxRuntime: null, parents: [] };

function leadOf(host: Host, named: string | undefined): string {
  const { profiles } = host;
  const lead =
    named ??
    profiles.team().kanban.orchestrator_profile ??
    (profiles.has(STARTER_LEAD) ? STARTER_LEAD : profiles.active());
  profiles.require(lead);
  if (listToolsets(host, lead).some(({ name, enabled }) => name === 'kanban' && enabled)) return lead;
  throw new Refusal(
    `${lead} cannot hand out tasks. Switch its kanban toolset on, or give the goal to another agent.`,
    `${lead} 无法分派任务。请在它的工具设置中开启看板，或把目标交给其他智能体。`,
  );
}

/** A handler that changes one goal and answers with it. */
const changing =
  <Params extends { id: string }>(change: (host: Host, params: Params, goal: GoalRecord) => void) =>
  (host: Host, params: Params): GoalDetail => {
    change(host, params, readGoal(host.board, params.id));
    return detailOf(host, params.id);
  };

export const goalHandlers: Handlers<typeof goalApi> = {
  'goal.create'(host, { text, folder, start, lead, board, ...caps }) {
    const assignee = leadOf(host, lead);
    const place = parseWorkspace(host.profiles, assignee, folder ? `dir:${folder}` : 'scratch');
    const title = titleOf(text, TITLE_LENGTH);
    const body = title === text ? '' : text;
    const id = createCard(
      host.board,
      { ...PLAIN, ...place, ...caps, title, body, board, assignee, triage: false },
      PERSON,
    );
    host.db.run('INSERT INTO goals VALUES (?, ?, ?)', id, place.workspace, Number(start));
    return detailOf(host, id);
  },
  'goal.list': (host) =>
    host.db.column<string>('SELECT task FROM goals ORDER BY rowid DESC').map((id) => goalOf(host, id)),
  'goal.show': (host, { id }) => detailOf(host, id),

  'goal.start': changing(({ board }, { id }) => {
    requireDrafted(board, id);
    startPlan(board, id);
  }),
  'goal.revise': changing(({ board }, { id, note }) => {
    requireDrafted(board, id);
    revisePlan(board, id, note);
  }),
  'goal.add': changing(({ board, profiles }, { id, title, assignee }, { folder }) => {
    requireDrafted(board, id);
    profiles.require(assignee);
    const place = folder
      ? parseWorkspace(profiles, assignee, `dir:${folder}`)
      : defaultWorkspace(profiles, assignee);
    const fields = { title, body: '', assignee, board: readCard(board, id).board, creator: id, triage: true };
    createCard(board, { ...PLAIN, ...place, ...fields }, PERSON);
  }),
  'goal.drop': changing(({ board }, { id, task }) => dropFromPlan(board, id, task)),
  'goal.cancel': changing(({ board }, { id }) => cancelGoal(board, id)),
};
