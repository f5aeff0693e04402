// What has been written and not sent. Its text is in the browser's storage, so it outlives the app and shows in
// every window; attachments last as long as the window.
import { create } from 'zustand';
import type { Params } from '#shared/api/index.ts';
import { type Chat, NEW_CHAT } from './place.ts';

export type Picture = NonNullable<Params<'chat.send'>['images']>[number];

export interface Unsent {
  text: string;
  images: Picture[];
  files: Omit<Params<'chat.attach'>, 'profile'>[];
  /** For a chat that has not begun. */
  model?: string;
  place?: string;
  /** The message that is being edited, and what was in the composer before. */
  editing?: { message: number; before: Unsent };
}

type At = Pick<Chat, 'profile' | 'session'>;

export const BLANK: Unsent = { text: '', images: [], files: [] };

const keyOf = ({ profile, session = NEW_CHAT }: At): string => `draft/${profile}/${session}`;

const useDrafts = create<Record<string, Unsent>>(() =>
  Object.fromEntries(
    Object.entries<string>(localStorage)
      .filter(([key]) => key.startsWith('draft/'))
      .map(([key, text]) => [key, { ...BLANK, text }]),
  ),
);

export const draftOf = (at: At): Unsent => useDrafts.getState()[keyOf(at)] ?? BLANK;

export const useDraft = (at: At): Unsent => useDrafts((drafts) => drafts[keyOf(at)] ?? BLANK);

export function setDraft(at: At, draft: Unsent): void {
  useDrafts.setState({ [keyOf(at)]: draft });
  const { text } = draft.editing?.before ?? draft;
  if (text) localStorage.setItem(keyOf(at), text);
  else localStorage.removeItem(keyOf(at));
}

export const changeDraft = (at: At, changes: Partial<Unsent>): void =>
  setDraft(at, { ...draftOf(at), ...changes });

addEventListener('storage', ({ key, newValue }) => {
  if (!key?.startsWith('draft/')) return;
  const draft = useDrafts.getState()[key] ?? BLANK;
  if (!draft.editing) useDrafts.setState({ [key]: { ...draft, text: newValue ?? '' } });
});
