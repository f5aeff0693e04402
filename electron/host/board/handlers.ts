import type { boardApi } from '#shared/api/board.ts';
import type { Task } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal, verbatim } from '#shared/refusal.ts';
import { publish } from '../dispatch/publish.ts';
import { boardState } from '../dispatch/queue.ts';
import type { Handlers } from '../handlers.ts';
import type { Host } from '../host.ts';
import { attachFiles } from '../workspaces/attachments.ts';
import { requireReachable } from '../workspaces/reassign.ts';
import { type Board, setPaused } from './board.ts';
import { createBoard, listBoards, removeBoard, renameBoard, requireBoard } from './boards.ts';
import { type Card, IN_TURN, readCard, SELECT_CARDS } from './cards.ts';
import { addComment, assignCard, cardWithKey, createCard, editCard, linkCards, unlinkCards } from './edit.ts';
import { moveCard } from './moves.ts';
import { approveCard, requestChanges, requireReviewer, setReviewer } from './review.ts';
import { blockCard, completeCard, reopenCard, unblockCard } from './steer.ts';
import { detailOf, taskOf, tasksOf } from './views.ts';
import { defaultWorkspace, parseWorkspace } from './workspace.ts';

const BLOCKED = {
  en: 'You blocked this task. Unblock it to go on.',
  zh: '你暂停了这个任务。解除后即可继续。',
};
const STOPPED = {
  en: 'You stopped this task. Unblock it to go on.',
  zh: '你停止了这个任务。解除后即可继续。',
};

/** A handler that changes one card and answers with it. */
const changing =
  <Params extends { id: string }>(change: (board: Board, params: Params) => void) =>
  (host: Host, params: Params): Task => {
    change(host.board, params);
    return taskOf(host, params.id);
  };

export const boardHandlers: Handlers<typeof boardApi> = {
  'board.state'(host) {
    // A client that leaves on this answer has first heard all that led to it.
    publish(host);
    return boardState(host);
  },
  'board.pause'(host, { paused }) {
    setPaused(host.board, paused);
    return boardState(host);
  },

  'board.list': (host) => listBoards(host.board),
  'board.create': (host, { name, slug }) => createBoard(host.board, name, slug),
  'board.rename': (host, { slug, name }) => renameBoard(host.board, slug, name),
  'board.remove'(host, { slug }) {
    removeBoard(host.board, slug);
    return null;
  },

  'task.list'(host, { board = null, status = null, assignee = null, archived }) {
    if (board !== null) requireBoard(host.board, board);
    // Two statements, since one that also allows for no status cannot use the index.
    const inStatus = status === null ? "(@archived OR status != 'archived')" : 'status = @status';
    const cards = host.db.all<Card>(
      `${SELECT_CARDS} WHERE ${inStatus}
         AND (@assignee IS NULL OR assignee = @assignee) AND (@board IS NULL OR board = @board) ${IN_TURN}`,
      { board, status, assignee, archived: Number(archived) },
    );
    // A deleted agent's cards can still be listed; a misspelt name is not an empty list.
    if (assignee !== null && cards.length === 0) host.profiles.require(assignee);
    return tasksOf(host, cards);
  },
  'task.show': (host, { id }) => detailOf(host, id),

  'task.create'(host, { workspace, attachments, ...fields }) {
    const known = cardWithKey(host.board, fields.board, fields.idempotencyKey);
    if (known) return taskOf(host, known);
    if (fields.assignee !== null) host.profiles.require(fields.assignee);
    requireReviewer(host.profiles, fields.reviewer);
    const place =
      workspace === undefined
        ? defaultWorkspace(host.profiles, fields.assignee)
        : parseWorkspace(host.profiles, fields.assignee, workspace);
    const id = createCard(host.board, { ...fields, ...place }, PERSON);
    attachFiles(host, id, attachments);
    return taskOf(host, id);
  },
  'task.edit'(host, { id, reviewer, ...changes }) {
    editCard(host.board, id, changes, PERSON);
    if (reviewer !== undefined) setReviewer(host.board, id, requireReviewer(host.profiles, reviewer), PERSON);
    return taskOf(host, id);
  },
  'task.assign'(host, { id, assignee }) {
    if (assignee !== null) host.profiles.require(assignee);
    const assign = (): Task => {
      assignCard(host.board, id, assignee, defaultWorkspace(host.profiles, assignee), PERSON);
      return taskOf(host, id);
    };
    return requireReachable(host, readCard(host.board, id), assignee)?.then(assign) ?? assign();
  },
  'task.link'(host, { parent, child }) {
    linkCards(host.board, parent, child, PERSON);
    return taskOf(host, child);
  },
  'task.unlink'(host, { parent, child }) {
    unlinkCards(host.board, parent, child, PERSON);
    return taskOf(host, child);
  },
  'task.comment': changing((board, { id, body }) => addComment(board, id, PERSON, body)),

  'task.promote'(host, { id }) {
    const { board, profiles } = host;
    const lead = profiles.team().kanban.orchestrator_profile;
    moveCard(board, id, 'promote', { actor: PERSON });
    if (lead && readCard(board, id).assignee === null) {
      profiles.require(lead);
      assignCard(board, id, lead, defaultWorkspace(profiles, lead), PERSON);
    }
    return taskOf(host, id);
  },
  'task.block': changing((board, { id, reason }) =>
    blockCard(board, id, PERSON, reason ? verbatim(reason) : BLOCKED),
  ),
  'task.stop': changing((board, { id }) => {
    if (readCard(board, id).status !== 'running') {
      throw new Refusal(
        `Task ${id} is not running. Block it to keep it from starting.`,
        `任务 ${id} 没有在运行。`,
      );
    }
    blockCard(board, id, PERSON, STOPPED);
  }),
  'task.unblock': changing((board, { id, note }) => unblockCard(board, id, PERSON, { note })),
  'task.complete': changing((board, { id, summary }) => completeCard(board, id, PERSON, summary ?? null)),
  'task.approve': changing((board, { id, note }) => approveCard(board, id, PERSON, note)),
  'task.requestChanges': changing((board, { id, reason }) => requestChanges(board, id, PERSON, reason)),
  'task.reopen': changing((board, { id, note }) => reopenCard(board, id, PERSON, note)),
  'task.archive': changing((board, { id }) => moveCard(board, id, 'archive', { actor: PERSON })),
};
