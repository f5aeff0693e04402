// What a chat changed in its folder, turn by turn.
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { runKey } from '#host/runs/run.ts';
import { changedFiles } from '#host/state/changes/changes.ts';
import { type ChatRef, dropTurns, type Turn, turnsOf } from '#host/state/changes/turns.ts';
import { lastUndoId } from '#host/state/changes/undos.ts';
import { conversationAt } from '#host/state/context.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { diffOf, type Subject } from '#host/workspaces/changes/diff.ts';
import { sweepVersions } from '#host/workspaces/changes/prune.ts';
import { redoChanges, type Undoable, undoChanges, undoChoices } from '#host/workspaces/changes/undo.ts';
import type { chatChangesApi } from '#shared/api/workspaces.ts';
import { Refusal } from '#shared/refusal.ts';
import { announceFiles, closeRecording, folderOfTurn, inFolderOf, whenRecorded } from './recording.ts';

const subjectOf = ({ id, message, session }: Turn): Subject => ({
  id,
  name: { en: `Turn ${message}`, zh: '这一轮对话' },
  listedIn: `the chat, or run: troupe sessions diff ${session} --stat`,
});

async function recordedTurns(host: WorkContext, at: ChatRef): Promise<Turn[]> {
  const conversation = conversationAt(host, at);
  const { task } = readSession(conversation);
  if (task) {
    throw new Refusal(
      `This session is part of task ${task}, which has its changes. See the task’s panel, or run: troupe kanban diff ${task}`,
      `这段对话属于任务 ${task}，改动记录在该任务中。`,
    );
  }
  await whenRecorded(host, conversation);
  return turnsOf(host.board, conversation);
}

function turnAt(turns: Turn[], message: number): Turn {
  const turn = turns.find((it) => it.message === message);
  if (turn) return turn;
  throw new Refusal(`This chat has no turn ${message} that changed files.`, '这段对话的这一轮没有改动文件。');
}

type Choose = (host: WorkContext, turns: Turn[]) => Turn;

const lastChanged: Choose = ({ board }, turns) => {
  const applied = turns.map((turn) =>
    changedFiles(board, turn.id).filter(({ state }) => state === 'applied'),
  );
  const own = applied.findLastIndex((files) => files.some(({ by }) => by !== 'unsure'));
  const turn = turns[own >= 0 ? own : applied.findLastIndex((files) => files.length > 0)];
  if (turn) return turn;
  throw new Refusal('This chat has no changes to undo.', '这段对话没有可撤销的改动。');
};

const lastUndone: Choose = ({ board }, turns) => {
  const ids = turns.map((turn) => lastUndoId(board, turn.id) ?? 0);
  const turn = ids.some(Boolean) && turns[ids.indexOf(Math.max(...ids))];
  if (turn) return turn;
  throw new Refusal('This chat has no undo to take back.', '这段对话没有可重做的撤销。');
};

export const inMidTurn = (profile: string): Refusal =>
  new Refusal(
    `${profile} is in the middle of a turn. Let it finish, or stop it first.`,
    `${profile} 还在回复中。请等它结束，或先停止。`,
  );

async function atRest<T>(
  host: WorkContext,
  { turn: message, ...at }: ChatRef & { turn?: number },
  byDefault: Choose,
  work: (subject: Undoable) => Promise<T>,
): Promise<T> {
  const conversation = conversationAt(host, at);
  if (host.chats.turns.has(runKey(conversation))) throw inMidTurn(at.profile);
  await closeRecording(host, conversation);
  const turns = await recordedTurns(host, at);
  const turn = message === undefined ? byDefault(host, turns) : turnAt(turns, message);
  const onDone = (): void => host.db.afterCommit(() => announceFiles(host, turn));
  return inFolderOf(host, turn, (folder, place) => work({ ...subjectOf(turn), folder, place, onDone }));
}

/** For a chat that is being deleted. Its files stay as they are. */
export async function forgetChanges(host: WorkContext, conversation: Conversation): Promise<void> {
  await closeRecording(host, conversation);
  if (dropTurns(host.board, conversation.profile, conversation.session) > 0) await sweepVersions(host);
}

export const chatChangesHandlers: Handlers<typeof chatChangesApi, WorkContext> = {
  async 'session.changes'(host, at) {
    return (await recordedTurns(host, at))
      .map((turn) => ({
        turn: turn.message,
        createdAt: turn.createdAt,
        folder: folderOfTurn(host, turn),
        files: changedFiles(host.board, turn.id),
        gaps: turn.gaps,
        canRedo: lastUndoId(host.board, turn.id) !== undefined,
      }))
      .filter(({ files, canRedo }) => files.length > 0 || canRedo);
  },
  async 'session.diff'(host, { turn, path, ...at }) {
    const subject = subjectOf(turnAt(await recordedTurns(host, at), turn));
    return maskSecrets(host.profiles, await diffOf(host, subject, path));
  },
  'session.undoChoices': (host, at) => atRest(host, at, lastChanged, (it) => undoChoices(host, it)),
  'session.undo': (host, { profile, session, turn, ...options }) =>
    atRest(host, { profile, session, turn }, lastChanged, (it) => undoChanges(host, it, options)),
  'session.redo': (host, { profile, session, turn, ...options }) =>
    atRest(host, { profile, session, turn }, lastUndone, (it) => redoChanges(host, it, options)),
};
