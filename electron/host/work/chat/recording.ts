// Records what a chat's turn changes. It begins at the turn's first call that may change a file, so talk costs nothing.
import { isAbsolute, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathWithin } from '#host/base/files/paths.ts';
import { withLock } from '#host/base/utils/lock.ts';
import { runKey } from '#host/runs/run.ts';
import { dropBaseline } from '#host/state/changes/baselines.ts';
import { listedAs } from '#host/state/changes/changes.ts';
import {
  addTurn,
  dropTurnIfEmpty,
  noteTurnGap,
  type Turn,
  turnsOf,
  undoneInChat,
  unrecordedTurns,
} from '#host/state/changes/turns.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { turnStartOf } from '#host/state/sessions/messages.ts';
import { enqueue } from '#host/state/sessions/queue.ts';
import { readValue, storeValue } from '#host/state/sessions/sessions.ts';
import type { ChatRecording, WorkContext } from '#host/work/context.ts';
import { recoverRecording } from '#host/workspaces/changes/record.ts';
import { openRecorder, type Recorder } from '#host/workspaces/changes/recorder.ts';
import type { Folder } from '#host/workspaces/folders/folder.ts';
import { type Machine, machineOf, onMachine } from '#host/workspaces/folders/machine.ts';
import { syncChatCopy } from '#host/workspaces/leases/chat-copy.ts';
import { CHATS } from '#host/workspaces/targets/chat-target.ts';
import { type BackendTarget, backendOf } from '#host/workspaces/targets/target.ts';
import { machineName } from '#shared/backends.ts';
import { atMost, listOf, paragraphs } from '#shared/text.ts';

const MOST_NAMED = 50;
/** Nothing reports the end of a process that was left with a plain `&`, so a finished turn asks this often. */
const STRAYS_POLL_MS = 2000;

export const folderOfTurn = ({ profiles }: WorkContext, { profile, folder }: Turn): string =>
  isAbsolute(folder) || /^[~/]/.test(folder) ? folder : join(profiles.dir(profile), folder);

/** With today's settings while they name the same machine, since its key may have changed. */
function machineOfTurn(host: WorkContext, { profile, terminal }: Turn): Machine {
  const now = backendOf(host.profiles, profile);
  const isSame = now && machineName(now.settings) === machineName(terminal);
  return machineOf(host, isSame ? now : { profile, settings: terminal }, CHATS);
}

function syncCopyOfTurn(host: WorkContext, machine: Machine, turn: Turn): Promise<void> {
  const place = { profile: turn.profile, settings: turn.terminal, workspace: turn.folder };
  return syncChatCopy(host, machine, place).catch((error: unknown) => {
    host.fault(error);
    noteTurnGap(host.board, turn.id, 'unreachable');
  });
}

export const inFolderOf = <T>(
  host: WorkContext,
  turn: Turn,
  work: (folder: Folder, place: string) => Promise<T>,
): Promise<T> =>
  onMachine(machineOfTurn(host, turn), async (machine) => {
    const place = await machine.resolve(folderOfTurn(host, turn));
    await syncCopyOfTurn(host, machine, turn);
    return work(machine.folder(place), place).finally(() => syncCopyOfTurn(host, machine, turn));
  });

export const announceFiles = ({ emit }: WorkContext, { profile, session }: Turn): void =>
  emit({ type: 'session.files', profile, session });

/** A turn that goes on after a question or a restart is the same turn, unless the chat has moved meanwhile. */
function turnFor(
  host: WorkContext,
  conversation: Conversation,
  { workspace, settings }: BackendTarget,
): Turn {
  const { profile, session } = conversation;
  const folder = (isAbsolute(workspace) && pathWithin(host.profiles.dir(profile), workspace)) || workspace;
  const { first, last } = turnStartOf(conversation);
  const earlier = turnsOf(host.board, conversation).findLast(({ message }) => message >= first);
  if (earlier?.folder === folder && machineName(earlier.terminal) === machineName(settings)) return earlier;
  const message = earlier ? Math.max(last, earlier.message + 1) : first;
  return addTurn(host.board, { profile, session, message, folder, terminal: settings });
}

/** Opening, closing and recovering a chat's recordings take turns. */
const inOrder = <T>({ home }: WorkContext, key: string, work: () => Promise<T>): Promise<T> =>
  withLock(`${home} recording ${key}`, work);

function giveUp(host: WorkContext, turn: Turn, error: unknown): void {
  host.fault(error);
  noteTurnGap(host.board, turn.id, 'unreachable');
  dropBaseline(host.board, turn.id);
}

function track(host: WorkContext, work: Promise<void>): Promise<void> {
  const done = work.catch(host.fault).finally(() => host.chats.closing.delete(done));
  host.chats.closing.add(done);
  return done;
}

async function close(host: WorkContext, key: string): Promise<void> {
  const recording = host.chats.recordings.get(key);
  if (!recording) return;
  host.chats.recordings.delete(key);
  const { turn, recorder, machine } = recording;
  try {
    await recorder.collect().catch((error: unknown) => giveUp(host, turn, error));
    await syncCopyOfTurn(host, machine, turn);
  } finally {
    await recorder.close({ isRecorded: true, isAwaited: true }).finally(() => machine.close());
  }
  dropTurnIfEmpty(host.board, turn.id);
  announceFiles(host, turn);
}

/** Resolves when all that the chat has changed is recorded. It never rejects. */
export const closeRecording = (host: WorkContext, conversation: Conversation): Promise<void> =>
  track(
    host,
    inOrder(host, runKey(conversation), () => close(host, runKey(conversation))),
  );

export async function closeRecordings(
  host: WorkContext,
  includes: (profile: string) => boolean,
): Promise<void> {
  for (const [key, { turn }] of host.chats.recordings)
    if (includes(turn.profile))
      void track(
        host,
        inOrder(host, key, () => close(host, key)),
      );
  await Promise.all(host.chats.closing);
}

/** For the turns that an earlier host left open. */
export function recoverRecordings(host: WorkContext): void {
  for (const turn of unrecordedTurns(host.board)) {
    const recover = async (): Promise<void> => {
      await inFolderOf(host, turn, (folder) => recoverRecording(host, turn.id, folder)).catch(
        (error: unknown) => giveUp(host, turn, error),
      );
      dropTurnIfEmpty(host.board, turn.id);
      announceFiles(host, turn);
    };
    void track(host, inOrder(host, runKey(turn), recover));
  }
}

/** Resolves when nothing of the chat is waiting to be recorded, but for what a live recording has yet to see. */
export const whenRecorded = (host: WorkContext, conversation: Conversation): Promise<void> =>
  inOrder(host, runKey(conversation), async () => {});

export interface RunRecording {
  recorder(this: void): Promise<Recorder>;
  /** For when the run is over. While a process that it started goes on, so does the recording. */
  finish(hasProcesses: () => Promise<boolean>): Promise<void>;
  /** For when its background commands have ended: what they changed is recorded at once. */
  processesEnded(this: void): void;
}

export function recordingOfRun(
  host: WorkContext,
  conversation: Conversation,
  target: BackendTarget,
): RunRecording {
  const key = runKey(conversation);
  let opened: Promise<ChatRecording> | undefined;

  async function open(): Promise<ChatRecording> {
    await close(host, key);
    const turn = turnFor(host, conversation, target);
    const machine = machineOf(host, target, CHATS);
    try {
      const place = await machine.resolve(target.workspace);
      const onChange = (): void => announceFiles(host, turn);
      const recorder = openRecorder(host, {
        subject: turn.id,
        run: null,
        folder: machine.folder(place),
        place,
        onChange,
      });
      const recording = { turn, recorder, machine };
      host.chats.recordings.set(key, recording);
      return recording;
    } catch (error) {
      await machine.close();
      dropTurnIfEmpty(host.board, turn.id);
      throw error;
    }
  }

  const collect = async (): Promise<void> => host.chats.recordings.get(key)?.recorder.collect();

  return {
    processesEnded() {
      if (!host.chats.turns.has(key)) void track(host, inOrder(host, key, collect));
    },
    recorder: async () => (await (opened ??= inOrder(host, key, open))).recorder,
    async finish(hasProcesses) {
      const recording = await opened?.catch(() => undefined);
      if (!recording) return;
      const { recorder } = recording;
      const { hasBackground } = recorder;
      const isOpen = (): boolean => host.chats.recordings.get(key) === recording;
      // A worker that has gone left nothing.
      const isBusy = async (): Promise<boolean> => hasBackground() || hasProcesses().catch(() => false);
      if (!(await isBusy())) return closeRecording(host, conversation);
      recorder.hasBackground = () => true;
      await recorder.collect().catch(host.fault);
      async function closeWhenIdle(): Promise<void> {
        while (isOpen() && (await isBusy())) await sleep(STRAYS_POLL_MS, null, { ref: false });
        // The next turn may have taken its place.
        await track(
          host,
          inOrder(host, key, async () => (isOpen() ? close(host, key) : undefined)),
        );
      }
      void closeWhenIdle();
    },
  };
}

/** Tells the agent of the undos and redos since its last run, since it believes that its edits are as it left them. */
export function tellOfUndos({ board }: WorkContext, conversation: Conversation): void {
  const now = undoneInChat(board, conversation);
  const told = readValue(conversation, 'undone') ?? [];
  const missingFrom = (list: typeof now, others: typeof now): string[] => {
    const keys = new Set(others.map(String));
    return [...new Set(list.filter((it) => !keys.has(String(it))).map(([, path]) => listedAs(path)))];
  };
  const undone = missingFrom(now, told);
  const redone = missingFrom(told, now).filter((path) => !undone.includes(path));
  if (undone.length + redone.length === 0) return;
  const some = (paths: string[]): string[] => atMost(paths, MOST_NAMED);
  const text = paragraphs(
    listOf('The person undid your changes to these files. Do not make them again unless asked', some(undone)),
    listOf('The person took back their undo, so your changes to these files are there again', some(redone)),
    'Read a file again before you edit it.',
  );
  conversation.db.transaction(() => {
    storeValue(conversation, 'undone', now);
    enqueue(conversation, { origin: 'runtime', text });
  });
}
