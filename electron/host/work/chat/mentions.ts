// The person calls other agents into a chat by name. Nothing that an agent or a tool writes comes here.
import { roomIn } from '#host/runs/room.ts';
import { requireRuntime } from '#host/runs/runtime.ts';
import { describeHistory } from '#host/runs/runtimes/acp-prompt.ts';
import { type Guest, guestsOf, saveGuest } from '#host/state/channels/guests.ts';
import { findConversation } from '#host/state/context.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import { createSession, readSession, storeValue } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { backendOf, filesAt } from '#host/workspaces/targets/target.ts';
import { MAX_IMAGES } from '#shared/api/chat.ts';
import { mentionsIn } from '#shared/mentions.ts';
import type { Message, UserContent } from '#shared/session.ts';
import { paragraphs } from '#shared/text.ts';
import { folderOfCaller } from './guests.ts';
import { sendToChat } from './send.ts';

/** Nothing when it names no agent but the chat's own. Refuses when one of them cannot run. */
export function calledBy(host: WorkContext, own: string, text: string): string[] | undefined {
  const mentions = mentionsIn(text, host.profiles.names());
  for (const profile of mentions) requireRuntime(host, profile);
  return mentions.some((profile) => profile !== own) ? mentions : undefined;
}

/** Its earlier session in this chat, unless that knows a message which has been taken back. */
function knownGuest(
  host: WorkContext,
  chat: Conversation,
  profile: string,
  said: Message[],
): Guest | undefined {
  const guest = guestsOf(host.board, chat).findLast((it) => it.profile === profile);
  return guest && said.some(({ id }) => id === guest.toldThrough) && findConversation(host, guest)
    ? guest
    : undefined;
}

const isHere = ({ profiles }: WorkContext, profile: string): boolean =>
  filesAt(backendOf(profiles, profile)) !== 'remote';

function newGuest(host: WorkContext, chat: Conversation, profile: string): Conversation {
  const { title, project } = readSession(chat);
  const guest = createSession(host.sessions.of(profile), { title, source: 'chat', task: null });
  if (project && isHere(host, profile)) storeValue(guest, 'project', project);
  return guest;
}

function welcome(host: WorkContext, chat: Conversation, guest: Conversation): string {
  const folder = isHere(host, guest.profile) && folderOfCaller(host, guest);
  return paragraphs(
    `The person has mentioned you in their chat with the agent ${chat.profile}. Your final reply is shown there.`,
    folder ? `You can read that agent's files in ${folder}.` : 'That agent’s files are on another machine.',
  );
}

function callGuest(
  host: WorkContext,
  chat: Conversation,
  profile: string,
  content: UserContent,
  key: string,
): void {
  const said = readMessages(chat);
  const known = knownGuest(host, chat, profile, said);
  const guest = known
    ? { ...host.sessions.of(profile), session: known.session }
    : newGuest(host, chat, profile);
  const to = { profile, session: guest.session };
  saveGuest(host.board, chat, { ...to, toldThrough: said.at(-1)?.id ?? 0 });

  const isOwn = (it: Message): boolean =>
    it.role === 'user' && (it.guest?.profile === profile || it.mentions?.includes(profile) === true);
  // A new session has heard nothing, not even its own earlier answers. The message that calls it follows by itself.
  const isCall = (it: Message): boolean => it === said.at(-1) && isOwn(it);
  const unheard = said.filter((it) => (known ? it.id > known.toldThrough && !isOwn(it) : !isCall(it)));
  const text = paragraphs(
    !known && welcome(host, chat, guest),
    unheard.length > 0 && describeHistory(unheard, roomIn(host.profiles, guest), chat.profile),
  );
  const images = unheard.flatMap((it) => (it.role === 'user' && it.images) || []).slice(-MAX_IMAGES);
  if (text) sendToChat(host, to, { origin: 'runtime', text, images }, `${key}:${profile}:before`);
  sendToChat(host, to, { ...content, mentions: undefined }, `${key}:${profile}`);
}

/** Has each other agent that the person's message names answer it, once for each `key`. */
export function callGuests(host: WorkContext, chat: Conversation, content: UserContent, key: string): void {
  for (const profile of content.mentions ?? [])
    if (profile !== chat.profile) callGuest(host, chat, profile, content, key);
}
