import { DEFAULT_BOARD } from '#shared/board.ts';
import { Refusal } from '#shared/refusal.ts';
import type { kanbanTools as declarations } from '#shared/tools/kanban.ts';
import { type Card, readCard, SELECT_CARDS } from '../board/cards.ts';
import { cardWithKey, createCard, linkCards } from '../board/edit.ts';
import { requireReviewer } from '../board/review.ts';
import { unblockCard } from '../board/steer.ts';
import { tasksOf } from '../board/views.ts';
import { defaultWorkspace, parseWorkspace } from '../board/workspace.ts';
import { ownCard } from '../dispatch/card-tools.ts';
import { findGoal } from '../goals/records.ts';
import { openItems } from '../inbox/items.ts';
import type { CallContext, HostTools } from '../tools/host-tool.ts';
import { makerOf, spendCard, spendRound } from './allowance.ts';
import { waitFor } from './park.ts';
import { awaitsAnswer } from './waits.ts';

const MOST_LISTED = 100;

/** The asking run's card; nothing in a chat. */
const homeCard = (context: CallContext): Card | undefined =>
  context.run.owner.card ? readCard(context.host.board, ownCard(context)) : undefined;

/** An agent may clear another's question or failure, but nothing that is the person's to decide. */
function isHeldByPerson({ host: { board } }: CallContext, id: string): boolean {
  const item = openItems(board).find(({ task }) => task === id);
  return awaitsAnswer(board, id) || (item?.kind !== 'question' && item?.kind !== 'failure');
}

export const kanbanTools: HostTools<typeof declarations> = {
  kanban_create(context, { title, assignee, body = '', parents = [], priority = 0, ...args }) {
    const { host, run } = context;
    const { board, profiles } = host;
    const { profile, session } = run.conversation;
    const own = homeCard(context);
    const goal = own && findGoal(board, own.id);
    const workspace = args.workspace || (goal?.folder && `dir:${goal.folder}`);
    profiles.require(assignee);

    const maker = makerOf(host, run);
    const slug = own?.board ?? DEFAULT_BOARD;
    // Two goals, or two plans for one, may well choose the same words for a key.
    const stem = goal ? `${goal.id}:${maker.round}:` : '';
    const idempotencyKey = args.idempotency_key && stem + args.idempotency_key;
    const known = cardWithKey(board, slug, idempotencyKey);
    if (known) return { text: JSON.stringify({ id: known, note: 'It had this key already.' }) };

    const id = createCard(
      board,
      {
        ...(workspace ? parseWorkspace(profiles, assignee, workspace) : defaultWorkspace(profiles, assignee)),
        title,
        body,
        assignee,
        priority,
        checks: args.checks,
        // A goal ends after its tasks, so one of them that waited for it would never start.
        parents: parents.filter((parent) => parent !== goal?.id),
        board: slug,
        creator: own?.id,
        reviewer: requireReviewer(profiles, args.reviewer ?? null),
        maxRuntime: null,
        triage: goal?.started === false,
        idempotencyKey,
      },
      profile,
    );
    spendCard(host, maker, id, own ? null : session);
    const { status } = readCard(board, id);
    const note = own ? undefined : 'Its result will come to this chat. Do not poll.';
    return { text: JSON.stringify({ id, status: goal?.started === false ? 'draft' : status, note }) };
  },

  kanban_link(context, { parent_id: parent, child_id: child }) {
    homeCard(context);
    linkCards(context.host.board, parent, child, context.run.conversation.profile);
    return { text: `${child} now waits for ${parent}.` };
  },

  kanban_list(context, { status = null, assignee }) {
    const { host } = context;
    const cards = host.db.all<Card>(
      `${SELECT_CARDS} WHERE board = coalesce(@board, board) AND (@assignee IS NULL OR assignee = @assignee)
         AND (status = @status OR @status IS NULL AND status != 'archived')
       ORDER BY status = 'done', rowid DESC LIMIT ${MOST_LISTED + 1}`,
      { board: homeCard(context)?.board ?? null, status, assignee: assignee || null },
    );
    const lines = tasksOf(host, cards.slice(0, MOST_LISTED)).map(
      (task) =>
        `${task.id} ${task.status} (${task.assignee ?? 'unassigned'}): ${task.title}${task.waiting ? ` [${task.waiting.message}]` : ''}`,
    );
    if (cards.length > MOST_LISTED) lines.push('There are more. Filter by status or assignee.');
    return { text: lines.join('\n') || 'There are no such tasks.' };
  },

  kanban_unblock(context, { task_id: id }) {
    const { host, run } = context;
    homeCard(context);
    if (readCard(host.board, id).status === 'blocked' && isHeldByPerson(context, id)) {
      throw new Refusal(`Only the person can let ${id} go on.`, `只有用户才能让 ${id} 继续。`);
    }
    unblockCard(host.board, id, run.conversation.profile, {});
    spendRound(host, makerOf(host, run));
    return { text: `${id} is unblocked.` };
  },

  kanban_wait: (context, { task_ids: ids }) => waitFor(context, ownCard(context), ids),
};
