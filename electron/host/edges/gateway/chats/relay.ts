// Whatever an agent says in a chat's session goes to that chat, whatever woke it. It is read from the stored
// history, so what was said while no bot was connected is sent when one is.
import type { Binding } from '#host/state/channels/bindings.ts';
import { bindingOf, listBindings, saveProgress, unbind } from '#host/state/channels/bindings.ts';
import { lastMessage, readMessagesFrom } from '#host/state/sessions/messages.ts';
import { hasSession, readSession } from '#host/state/sessions/sessions.ts';
import { chatTarget, placeOf } from '#host/workspaces/targets/chat-target.ts';
import type { HostEvent } from '#shared/api/events.ts';
import { type Bot, botKey } from '../bots/bot.ts';
import type { GatewayContext } from '../gateway.ts';
import { followInbox } from './offers.ts';
import { passOn, tell } from './outbox.ts';
import { sendResults } from './results.ts';

/** The sign fades after five seconds on Telegram, and ten on Discord. */
const TYPING_MS = 4500;

function collect(host: GatewayContext, binding: Binding): void {
  const { profile, session } = binding;
  if (!host.profiles.has(profile) || host.released.has(profile)) return;
  const conversation = { ...host.sessions.of(profile), session };
  if (!hasSession(conversation, session)) return;
  const replies = readMessagesFrom(conversation, binding.sentThrough + 1, -1).filter(
    ({ role, text }) => role === 'assistant' && text,
  );
  const { error } = readSession(conversation);
  const failedAfter = (error && lastMessage(conversation)?.id) ?? binding.failedAfter;
  if (replies.length === 0 && failedAfter === binding.failedAfter) return;
  const from = { profile, site: chatTarget(host.profiles, profile, placeOf(conversation)) };
  host.db.transaction(() => {
    for (const { text } of replies) passOn(host, binding, text, from);
    if (error && failedAfter !== binding.failedAfter) tell(host, binding, error);
    saveProgress(host.db, {
      ...binding,
      failedAfter,
      sentThrough: replies.at(-1)?.id ?? binding.sentThrough,
    });
  });
}

function showTyping(host: GatewayContext, binding: Binding, on: boolean): void {
  const bot = host.gateway.bots.get(botKey(binding));
  if (!bot?.adapter?.typing || bot.typing.has(binding.session) === on) return;
  const show = (): void => void bot.adapter?.typing?.(binding).catch(() => {});
  if (on) {
    show();
    bot.typing.set(binding.session, setInterval(show, TYPING_MS));
  } else {
    clearInterval(bot.typing.get(binding.session));
    bot.typing.delete(binding.session);
  }
}

function follow(host: GatewayContext, event: HostEvent): void {
  if (event.type === 'inbox.changed') return followInbox(host);
  if (event.type === 'task.event' && event.event.kind === 'completed') return sendResults(host);
  if (event.type === 'session.deleted') return unbind(host.db, event);
  if (event.type === 'session.changed') {
    const binding = bindingOf(host.db, { profile: event.session.profile, session: event.session.id });
    if (binding && event.session.error) collect(host, binding);
  } else if (event.type === 'message.stored' || event.type === 'activity.changed') {
    const binding = bindingOf(host.db, event);
    if (binding && event.type === 'message.stored') collect(host, binding);
    else if (binding && event.type === 'activity.changed') showTyping(host, binding, event.activity !== null);
  }
}

/** An event comes from the middle of a run, which a failure here must not end. */
function guarded(host: GatewayContext, work: () => void): void {
  try {
    work();
  } catch (error) {
    host.fault(error);
  }
}

export const relay = (host: GatewayContext, event: HostEvent): void =>
  guarded(host, () => follow(host, event));

/** In one transaction, so that nothing is sent before it is known which offers are over. */
export function catchUp(host: GatewayContext, bot: Bot): void {
  const steps = listBindings(host.db)
    .filter((binding) => botKey(binding) === botKey(bot))
    .map((binding) => () => collect(host, binding));
  steps.push(
    () => sendResults(host),
    () => followInbox(host),
  );
  guarded(host, () => host.db.transaction(() => steps.forEach((step) => guarded(host, step))));
}
