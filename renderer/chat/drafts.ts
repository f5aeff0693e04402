// What has been written and not sent. It is in the browser's storage, so it outlives the app and shows in every
// window: the text in localStorage, which is written at once, and attachments in IndexedDB, which has room for them.
import { del, get, keys, set } from 'idb-keyval';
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
  project?: string;
  /** The message that is being edited, and what was in the composer before. */
  editing?: { message: number; before: Unsent };
}

type Attached = Pick<Unsent, 'images' | 'files'>;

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

export const useChatDraft = (at: At): Unsent => useDrafts((drafts) => drafts[keyOf(at)] ?? BLANK);

/** Tells the other windows whose attachments have changed. */
const attachmentNews = new BroadcastChannel('drafts');

async function storeAttached(key: string, attached: Attached): Promise<void> {
  await (attached.images.length + attached.files.length > 0 ? set(key, attached) : del(key));
  attachmentNews.postMessage(key);
}

/** An edit of an earlier message is not kept; what it interrupted is. */
const keptOf = (draft: Unsent): Unsent => draft.editing?.before ?? draft;

export function setDraft(at: At, draft: Unsent): void {
  const key = keyOf(at);
  const before = keptOf(draftOf(at));
  const { text, images, files } = keptOf(draft);
  useDrafts.setState({ [key]: draft });
  if (text) localStorage.setItem(key, text);
  else localStorage.removeItem(key);
  if (images !== before.images || files !== before.files) void storeAttached(key, { images, files });
}

export const changeDraft = (at: At, changes: Partial<Unsent>): void =>
  setDraft(at, { ...draftOf(at), ...changes });

/** An agent's drafts follow it to its new name. With none they go, or its namesake would find them. */
export function moveDrafts(from: string, to?: string): void {
  for (const [key, draft] of Object.entries(useDrafts.getState())) {
    const [, profile, session] = key.split('/');
    if (profile !== from || draft === BLANK) continue;
    if (to) setDraft({ profile: to, session }, draft);
    setDraft({ profile, session }, BLANK);
  }
}

function takeStored(key: string, stored: Partial<Unsent>): void {
  const draft = useDrafts.getState()[key] ?? BLANK;
  const kept = { ...keptOf(draft), ...stored };
  useDrafts.setState({
    [key]: draft.editing ? { ...draft, editing: { ...draft.editing, before: kept } } : kept,
  });
}

const loadAttached = async (key: string): Promise<void> =>
  takeStored(key, (await get<Attached>(key)) ?? { images: [], files: [] });

addEventListener('storage', ({ key, newValue }) => {
  if (key?.startsWith('draft/')) takeStored(key, { text: newValue ?? '' });
});
attachmentNews.addEventListener('message', ({ data }: MessageEvent<string>) => void loadAttached(data));
void keys<string>().then((stored) => Promise.all(stored.map(loadAttached)));
