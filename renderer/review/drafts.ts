// What the person has written about a task, and ticked in its review. It is in the browser's storage, so it outlives the app.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { LineComment } from '#shared/api/review.ts';

export interface Draft extends Required<LineComment> {
  key: string;
  /** Of the side of the file that it was written on. On another version its line numbers mean nothing. */
  version: string;
}

interface Notes {
  comments: Draft[];
  /** One text for the task, whether it is typed in the Inbox, the panel or the review. */
  note: string;
  /** The version of each file that was marked as viewed. */
  viewed: Record<string, string | undefined>;
}

const BLANK: Notes = { comments: [], note: '', viewed: {} };
/** Of tasks with no unsent words, the latest keep their ticks. */
const MOST_REMEMBERED = 30;

const useStored = create<{ tasks: Record<string, Notes> }>()(
  persist(() => ({ tasks: {} }), { name: 'review' }),
);

export const useNotes = <T>(task: string, pick: (notes: Notes) => T): T =>
  useStored(({ tasks }) => pick(tasks[task] ?? BLANK));

export const notesOf = (task: string): Notes => useStored.getState().tasks[task] ?? BLANK;

export function changeNotes(task: string, changes: Partial<Notes>): void {
  const others = Object.entries(useStored.getState().tasks).filter(([id]) => id !== task);
  const kept = others.filter(
    ([, { comments, note }], at) => comments.length > 0 || note || at >= others.length - MOST_REMEMBERED,
  );
  useStored.setState({ tasks: { ...Object.fromEntries(kept), [task]: { ...notesOf(task), ...changes } } });
}

/** What was typed while `text` was on its way stays. */
export const noteSent = (task: string, text: string): void =>
  changeNotes(task, { note: notesOf(task).note.replace(text, '') });

export const written = ({ comments }: Notes): Draft[] => comments.filter(({ body }) => body.trim());

/** The draft whose field takes the focus when it is next shown. */
export const useFocusedDraft = create<{ key?: string }>(() => ({}));

export function addDraft(task: string, place: Omit<Draft, 'key' | 'body'>): void {
  const key = crypto.randomUUID();
  useFocusedDraft.setState({ key });
  changeNotes(task, { comments: [...written(notesOf(task)), { ...place, key, body: '' }] });
}

export const editDraft = (task: string, key: string, body: string): void =>
  changeNotes(task, {
    comments: notesOf(task).comments.map((it) => (it.key === key ? { ...it, body } : it)),
  });

export const removeDraft = (task: string, key: string): void =>
  changeNotes(task, { comments: notesOf(task).comments.filter((it) => it.key !== key) });

export const markViewed = (task: string, path: string, version: string | undefined): void =>
  changeNotes(task, { viewed: { ...notesOf(task).viewed, [path]: version } });
