import type { Task, TaskEvent } from '../board.ts';
import type { ModelProgress } from '../model.ts';
import type { Phrase } from '../refusal.ts';
import type { PresetName } from '../runtime-names.ts';
import type { Activity, Message, QueuedMessage, Session } from '../session.ts';

interface InSession {
  profile: string;
  session: string;
}

/** What the host tells every client, always after the change is stored. */
export type HostEvent =
  /** From the client itself: it has reached a new host and may have missed events, so load everything again. */
  | { type: 'reconnected' }
  /** Work in the background met a full disk or a damaged database. */
  | { type: 'storage.failed'; reason: Phrase }
  | { type: 'profiles.changed' }
  | { type: 'session.changed'; session: Session }
  | ({ type: 'session.deleted' } & InSession)
  /** A new message, which replaces the draft, or a known one whose calls have moved on. */
  | ({ type: 'message.stored'; message: Message } & InSession)
  /** That message and all after it were taken back, by an edit or a retry. */
  | ({ type: 'messages.removed'; from: number } & InSession)
  | ({ type: 'message.progress'; progress: ModelProgress } & InSession)
  /** The end of what the running command has printed. */
  | ({ type: 'call.output'; output: string } & InSession)
  /** A turn ended with an error: that of the chat's own agent, or of one that was mentioned in it. */
  | ({ type: 'chat.failed'; title: string; error: Phrase } & InSession)
  | ({ type: 'queue.changed'; queued: QueuedMessage[] } & InSession)
  | ({ type: 'todos.changed' } & InSession)
  /** What the chat changed has been recorded, undone or redone. */
  | ({ type: 'session.files' } & InSession)
  /** Null when the run has ended. */
  | ({ type: 'activity.changed'; activity: Activity | null } & InSession)
  | { type: 'subagents.changed'; profile: string }
  | { type: 'tasks.changed'; tasks: Task[] }
  | { type: 'task.event'; event: TaskEvent; task: Task }
  /** The board's state has changed, and with it why the cards in line wait, or else anything about any card. */
  | { type: 'board.changed'; cards: 'in_line' | 'all' }
  | { type: 'schedules.changed' }
  | { type: 'projects.changed' }
  | { type: 'gateway.changed' }
  /** For the gateway with that process id, which leaves. */
  | { type: 'gateway.stop'; pid: number }
  /** An agent's backend is being made ready. Null when it is. */
  | { type: 'backend.progress'; profile: string; doing: Phrase | null }
  /** An adapter is being installed. Null when that has ended. */
  | { type: 'runtime.progress'; name: PresetName; doing: Phrase | null }
  | { type: 'usage.changed' }
  | { type: 'processes.changed' }
  /** A task's dev command has started, printed, answered or ended. */
  | { type: 'dev.changed'; task: string }
  | { type: 'terminals.changed' }
  /** A terminal whose reader had caught up has more to read. */
  | { type: 'terminal.output'; id: string }
  | { type: 'inbox.changed' };
