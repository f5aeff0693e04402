import { requireReviewer } from '#host/agents/profiles/names.ts';
import { projectOfRun } from '#host/runs/project.ts';
import type { CallContext, HostTools } from '#host/runs/tool.ts';
import { createTask, linkTasks, taskWithKey } from '#host/state/board/edit.ts';
import { findGoal } from '#host/state/board/goals.ts';
import { unblockTask } from '#host/state/board/steer.ts';
import { readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { awaitsAnswer } from '#host/state/board/waits.ts';
import { openItemOn } from '#host/state/inbox/items.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { WorkContext } from '#host/work/context.ts';
import { ownTask } from '#host/work/tasks/claim.ts';
import { handedOn } from '#host/work/tasks/handed.ts';
import { attachContents } from '#host/workspaces/files/attachments.ts';
import { placeTask } from '#host/workspaces/leases/place.ts';
import { DEFAULT_BOARD } from '#shared/board.ts';
import { reviewerObjection } from '#shared/project.ts';
import { Refusal } from '#shared/refusal.ts';
import type { kanbanTools as declarations } from '#shared/tools/kanban.ts';
import { makerOf, spendRound, spendTask } from './allowance.ts';
import { listForModel } from './listing.ts';
import { waitFor } from './wait.ts';

/** The asking run's card; nothing in a chat. */
const callersTask = (context: CallContext<WorkContext>): TaskRow | undefined =>
  context.run.owner.claim ? readTask(context.host.board, ownTask(context)) : undefined;

/** An agent may clear another's question or failure, but nothing that is the person's to decide. */
function isHeldByPerson({ host: { board } }: CallContext<WorkContext>, id: string): boolean {
  const item = openItemOn(board, id);
  return awaitsAnswer(board, id) || (item?.kind !== 'question' && item?.kind !== 'failure');
}

export const kanbanTools: HostTools<typeof declarations, WorkContext> = {
  async kanban_create(context, { title, assignee, body = '', parents = [], priority = 0, ...args }) {
    const { host, run } = context;
    const { board, profiles } = host;
    const { profile, session } = run.conversation;
    const own = callersTask(context);
    const goal = own && findGoal(board, own.id);
    const project = args.project || undefined;
    const workspace = args.workspace || (!project && goal?.folder && `dir:${goal.folder}`) || undefined;
    profiles.require(assignee);

    const maker = makerOf(host, run);
    const slug = own?.board ?? DEFAULT_BOARD;
    // Two goals, or two plans for one, may well choose the same words for a key.
    const stem = goal ? `${goal.id}:${maker.round}:` : '';
    const idempotencyKey = args.idempotency_key && stem + args.idempotency_key;
    const chosen = await placeTask(host, {
      assignee,
      workspace,
      project,
      inherited: projectOfRun(host, run),
    });
    const objection = reviewerObjection(findProject(board, chosen.project), args.reviewer);
    if (objection) throw objection;
    const fields = {
      ...chosen,
      title,
      body,
      assignee,
      priority,
      checks: args.checks,
      // A goal ends after its tasks, so one of them that waited for it would never start.
      parents: parents.filter((parent) => parent !== goal?.id),
      board: slug,
      creator: own?.id,
      reviewer: args.reviewer && requireReviewer(profiles, args.reviewer),
      triage: goal?.started === false,
      idempotencyKey,
    };
    const handed = await handedOn(host, run);
    return () => {
      // While git was asked, the run may have lost its task, or another run may have used the key.
      callersTask(context);
      const known = taskWithKey(board, slug, idempotencyKey);
      if (known) return { text: JSON.stringify({ id: known, note: 'It had this key already.' }) };
      const id = createTask(board, fields, profile);
      spendTask(host, maker, id, own ? null : session);
      attachContents(host, id, handed, profile);
      const { status } = readTask(board, id);
      const note = own ? undefined : 'Its result will come to this chat. Do not poll.';
      return { text: JSON.stringify({ id, status: goal?.started === false ? 'draft' : status, note }) };
    };
  },

  kanban_link(context, { parent_id: parent, child_id: child }) {
    callersTask(context);
    linkTasks(context.host.board, parent, child, context.run.conversation.profile);
    return { text: `${child} now waits for ${parent}.` };
  },

  kanban_list: async (context, { status, assignee, since, until }) => ({
    text: await listForModel(context.host, {
      board: callersTask(context)?.board,
      status,
      assignee: assignee || undefined,
      since: since || undefined,
      until: until || undefined,
    }),
  }),

  kanban_unblock(context, { task_id: id }) {
    const { host, run } = context;
    callersTask(context);
    if (readTask(host.board, id).status === 'blocked' && isHeldByPerson(context, id)) {
      throw new Refusal(`Only the person can let ${id} go on.`, `只有用户才能让 ${id} 继续。`);
    }
    unblockTask(host.board, id, run.conversation.profile, {});
    spendRound(host, makerOf(host, run));
    return { text: `${id} is unblocked.` };
  },

  kanban_wait: (context, { task_ids: ids }) => waitFor(context, ownTask(context), ids),
};
