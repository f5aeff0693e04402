import { requireReviewer } from '#host/agents/profiles/names.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { archiveTask, requireNothingOpenUnder } from '#host/state/board/archive.ts';
import { createBoard, listBoards, removeBoard, renameBoard, requireBoard } from '#host/state/board/boards.ts';
import {
  addComment,
  assignTask,
  createTask,
  editTask,
  linkTasks,
  taskWithKey,
  unlinkTasks,
} from '#host/state/board/edit.ts';
import { reportInto, tasksOfChat } from '#host/state/board/lineage.ts';
import { listTaskIds } from '#host/state/board/lists.ts';
import { moveTask } from '#host/state/board/moves.ts';
import { approveTask, requestChanges, setReviewer } from '#host/state/board/review.ts';
import { blockTask, markDone, reopenTask, unblockTask } from '#host/state/board/steer.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { setPaused } from '#host/state/databases/board.ts';
import { readProject } from '#host/state/projects/projects.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import { chatIn } from '#host/work/chat/send.ts';
import type { WorkContext } from '#host/work/context.ts';
import { attachContents, attachFiles, type NamedContent } from '#host/workspaces/files/attachments.ts';
import { defaultWorkspace, requireReachable } from '#host/workspaces/leases/choose.ts';
import { type Placement, placeTask } from '#host/workspaces/leases/place.ts';
import type { boardApi } from '#shared/api/board.ts';
import { CHAT_MESSAGES_IN_TASK } from '#shared/api/chat.ts';
import type { Task } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal, verbatim } from '#shared/refusal.ts';
import { publish } from './dispatch/publish.ts';
import { boardState } from './dispatch/queue.ts';
import { handedInChat } from './handed.ts';
import { changingTask, detailOf, listOf, taskOf, tasksOf } from './views.ts';

const BLOCKED = {
  en: 'You blocked this task. Unblock it to go on.',
  zh: '你暂停了这个任务。解除后即可继续。',
};
const STOPPED = {
  en: 'You stopped this task. Unblock it to go on.',
  zh: '你停止了这个任务。解除后即可继续。',
};

export const boardHandlers: Handlers<typeof boardApi, WorkContext> = {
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
  'board.remove': (host, { slug }) => removeBoard(host.board, slug),

  async 'task.list'(host, { board = null, status = null, assignee = null, project, archived }) {
    if (project !== undefined) readProject(host.board, project);
    if (board !== null) requireBoard(host.board, board);
    const tasks = await listOf(host, () =>
      listTaskIds(host.board, { board, status, assignee, project, archived }),
    );
    // A deleted agent's cards can still be listed; a misspelt name is not an empty list.
    if (assignee !== null && tasks.length === 0) host.profiles.require(assignee);
    return tasks;
  },
  'task.fromChat': (host, chat) => tasksOf(host, tasksOfChat(host.board, chat)),
  'task.show': (host, { id }) => detailOf(host, id),

  async 'task.create'(
    host,
    { workspace, project, merge, attachments, attachFrom, chat, reportTo, ...fields },
  ) {
    const { board, profiles } = host;
    const known = (): string | undefined => taskWithKey(board, fields.board, fields.idempotencyKey);
    const add = (chosen: Placement, handed: NamedContent[]): string => {
      const id = createTask(board, { ...fields, ...chosen, mergeMode: merge }, chat?.profile ?? PERSON);
      const told = chat ?? reportTo;
      if (told) reportInto(board, id, chatIn(host, told.profile, told.session).session, told.profile);
      attachFiles(host, id, attachments);
      attachContents(host, id, handed);
      return id;
    };
    const earlier = known();
    if (earlier) return taskOf(host, earlier);
    if (fields.assignee !== null) profiles.require(fields.assignee);
    requireReviewer(profiles, fields.reviewer ?? null);
    const inherited = chat && readValue(chatIn(host, chat.profile, chat.session), 'project');
    const chosen = await placeTask(host, { assignee: fields.assignee, workspace, project, inherited });
    const source = attachFrom && chatIn(host, attachFrom.profile, attachFrom.session);
    const handed = source ? await handedInChat(host, source, CHAT_MESSAGES_IN_TASK, attachFrom.message) : [];
    return () => taskOf(host, known() ?? add(chosen, handed));
  },
  'task.edit': changingTask((host, { id, reviewer, ...changes }) => {
    editTask(host.board, id, changes, PERSON);
    if (reviewer !== undefined) setReviewer(host.board, id, requireReviewer(host.profiles, reviewer), PERSON);
  }),
  'task.assign'(host, { id, assignee }) {
    if (assignee !== null) host.profiles.require(assignee);
    const assign = (): Task => {
      assignTask(host.board, id, assignee, defaultWorkspace(host.profiles, assignee), PERSON);
      return taskOf(host, id);
    };
    return requireReachable(host, readTask(host.board, id), assignee)?.then(() => assign) ?? assign();
  },
  'task.link'(host, { parent, child }) {
    linkTasks(host.board, parent, child, PERSON);
    return taskOf(host, child);
  },
  'task.unlink'(host, { parent, child }) {
    unlinkTasks(host.board, parent, child, PERSON);
    return taskOf(host, child);
  },
  'task.comment': changingTask(({ board }, { id, body }) => addComment(board, id, PERSON, body)),

  'task.promote': changingTask(({ board, profiles }, { id }) => {
    const lead = profiles.team().kanban.orchestrator_profile;
    moveTask(board, id, 'promote', { actor: PERSON });
    if (lead && readTask(board, id).assignee === null) {
      profiles.require(lead);
      assignTask(board, id, lead, defaultWorkspace(profiles, lead), PERSON);
    }
  }),
  'task.block': changingTask(({ board }, { id, reason }) =>
    blockTask(board, id, PERSON, reason ? verbatim(reason) : BLOCKED),
  ),
  'task.stop': changingTask(({ board }, { id }) => {
    if (readTask(board, id).status !== 'running') {
      throw new Refusal(
        `Task ${id} is not running. Block it to keep it from starting.`,
        `任务 ${id} 没有在运行。`,
      );
    }
    blockTask(board, id, PERSON, STOPPED);
  }),
  'task.unblock': changingTask(({ board }, { id, note }) => unblockTask(board, id, PERSON, { note })),
  'task.complete': changingTask(({ board }, { id, summary }) => {
    requireNothingOpenUnder(board, id);
    markDone(board, id, PERSON, summary ?? null);
  }),
  'task.approve': changingTask(({ board }, { id, note }) => approveTask(board, id, PERSON, note)),
  'task.requestChanges': changingTask(({ board }, { id, reason }) =>
    requestChanges(board, id, PERSON, reason),
  ),
  'task.reopen': changingTask(({ board }, { id, note }) => reopenTask(board, id, PERSON, note)),
  'task.archive': changingTask(({ board }, { id }) => archiveTask(board, id)),
};
