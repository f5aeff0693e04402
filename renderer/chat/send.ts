import type { Session } from '#shared/session.ts';
import { attempt, host } from '../host.ts';
import { useRoute } from '../navigation.ts';
import { BLANK, draftOf, setDraft, type Unsent } from './drafts.ts';
import { type Chat, NEW_CHAT, newChat, openChat } from './place.ts';
import { t } from './strings.ts';

async function deliver({ profile, session }: Chat, draft: Unsent): Promise<Session> {
  const { images, files, model, place, project, editing } = draft;
  const paths = await Promise.all(
    files.map((file) => host.call('chat.attach', { profile, session, place, ...file })),
  );
  const text = [draft.text.trim(), paths.map((path) => t('attached', { path })).join('\n')].join('\n\n');
  return host.call('chat.send', {
    profile,
    session,
    text,
    images,
    callsMentioned: true,
    model,
    place,
    project,
    replaces: editing?.message,
  });
}

function takenBack(refused: Unsent, since: Unsent): Unsent {
  if (refused.editing) return { ...refused, editing: { ...refused.editing, before: since } };
  return {
    ...refused,
    text: [refused.text, since.text].join('\n').trimEnd(),
    images: [...refused.images, ...since.images],
    files: [...refused.files, ...since.files],
  };
}

/** What is refused comes to the chat's composer, ahead of anything typed since. */
async function send(chat: Chat, draft: Unsent): Promise<void> {
  const sent = await attempt(deliver(chat, draft));
  const since = draftOf(chat);
  if (!sent) {
    setDraft(chat, takenBack(draft, since));
  } else if (!chat.session) {
    setDraft({ profile: sent.profile, session: sent.id }, since);
    setDraft(chat, BLANK);
    const route = useRoute.getState();
    const isStillHere =
      route.screen === 'chat' && route.profile === sent.profile && route.session === NEW_CHAT;
    if (isStillHere) openChat(sent.profile, sent.id);
  }
}

/** The composer is free again at once. */
export function sendDraft(chat: Chat): Promise<void> {
  const draft = draftOf(chat);
  setDraft(chat, draft.editing?.before ?? BLANK);
  return send(chat, draft);
}

/** Begins another chat with these words, and with what is attached in this one's composer. */
export function sendInNewChat(from: Chat, text: string): Promise<void> {
  const { profile } = from;
  const draft = { ...draftOf(from), text };
  setDraft(from, BLANK);
  newChat(profile);
  return send({ profile, session: undefined, transcript: undefined }, draft);
}
