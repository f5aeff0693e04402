// Discord's REST API and gateway. Direct messages and mentions come whole, so no privileged intent is asked for.
import { setTimeout as sleep } from 'node:timers/promises';
import { DiscordAPIError, RateLimitError, REST, type RESTOptions } from '@discordjs/rest';
import { type SessionInfo, WebSocketManager, WebSocketShardEvents } from '@discordjs/ws';
import {
  type APIChannel,
  type APIInteraction,
  type APIMessage,
  type APIUser,
  ButtonStyle,
  ChannelType,
  ComponentType,
  GatewayDispatchEvents,
  type GatewayDispatchPayload,
  GatewayIntentBits,
  type GatewayMessageCreateDispatchData,
  InteractionResponseType,
  InteractionType,
  MessageFlags,
  MessageType,
  type RESTPostAPIChannelMessageJSONBody,
  Routes,
} from 'discord-api-types/v10';
import type { ChatLocation } from '#host/state/channels/bindings.ts';
import { routeSdkRequests } from '#network/agents.ts';
import type { Access, Adapter, Button, Failure, Update } from './adapter.ts';
import { download, failureOfStatus, limited, REQUEST_TIMEOUT_MS } from './adapter.ts';
import { backoff } from './bot.ts';

const INTENTS = GatewayIntentBits.GuildMessages | GatewayIntentBits.DirectMessages;
const THREADS = [ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread];
const BUTTONS_IN_A_ROW = 5;

const QUIET = { allowed_mentions: { parse: [] }, flags: MessageFlags.SuppressEmbeds };

const channelOf = ({ chat, thread }: ChatLocation): string => thread || chat;

function rowsOf(buttons: Button[]): RESTPostAPIChannelMessageJSONBody['components'] {
  const rows = Map.groupBy(buttons, (_, index) => Math.floor(index / BUTTONS_IN_A_ROW));
  return [...rows.values()].map((row) => ({
    type: ComponentType.ActionRow,
    components: row.map(({ label, value }) => ({
      type: ComponentType.Button,
      style: ButtonStyle.Secondary,
      label,
      custom_id: value,
    })),
  }));
}

function classify(error: unknown): Failure {
  if (error instanceof RateLimitError) return limited(error.retryAfter);
  return error instanceof DiscordAPIError ? failureOfStatus(error.status) : { kind: 'passing' };
}

/** Discord delivers an event once, so what is needed to take it in is tried until it works or the bot stops. */
async function insist<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (let failures = 0; ; failures += 1) {
    try {
      return await work();
    } catch (error) {
      const { kind, waitMs = backoff(failures) } = classify(error);
      if (kind !== 'passing' && kind !== 'limited') throw error;
      await sleep(waitMs, undefined, { signal });
    }
  }
}

export function open({ tokens: [token = ''], baseUrl = 'https://discord.com/api' }: Access): Adapter {
  const client = new REST({
    api: baseUrl.replace(/\/+$/, ''),
    timeout: REQUEST_TIMEOUT_MS,
    retries: 0,
    // Whoever calls does the waiting. The library's own cannot be stopped, and is none at a 429 without headers.
    rejectOnRateLimit: () => true,
    // Its own copy of undici does not know Node's FormData, and an upload would hang.
    makeRequest: fetch as RESTOptions['makeRequest'],
    hashSweepInterval: 0,
    handlerSweepInterval: 0,
  });
  // The client forgets its token at a 401, and would then fail without naming the cause.
  const rest = (): REST => client.setToken(token);
  const whoAmI = async (): Promise<APIUser> => (await rest().get(Routes.user())) as APIUser;
  const places = new Map<string, ChatLocation>();
  /** The session that an outage cut off. Discord sends what was missed to whoever resumes it. */
  let interrupted: SessionInfo | null = null;
  /** Events are taken in one after another, whichever connection they came by. */
  let takenIn: Promise<unknown> = Promise.resolve();

  /** To Discord a thread is a channel of its own, and only a look-up tells whose. */
  async function placeOf(guild: string | undefined, id: string, signal: AbortSignal): Promise<ChatLocation> {
    const own = { guild: guild ?? '', chat: id, thread: '' };
    const known = guild ? places.get(id) : own;
    if (known) return known;
    // One that the bot may not look at can still be answered, as a chat of its own.
    const channel = (await insist(signal, () => rest().get(Routes.channel(id))).catch(
      () => null,
    )) as APIChannel | null;
    if (!channel) return own;
    const parent = THREADS.includes(channel.type) && 'parent_id' in channel && channel.parent_id;
    const place = parent ? { ...own, chat: parent, thread: id } : own;
    places.set(id, place);
    return place;
  }

  async function readMessage(
    message: GatewayMessageCreateDispatchData,
    me: APIUser,
    signal: AbortSignal,
  ): Promise<Update | undefined> {
    const { id, author, guild_id: guild, mentions, attachments } = message;
    if (author.bot || ![MessageType.Default, MessageType.Reply].includes(message.type)) return undefined;
    if (guild && !mentions.some((user) => user.id === me.id)) return undefined;
    return {
      kind: 'message',
      id,
      place: await placeOf(guild, message.channel_id, signal),
      direct: !guild,
      user: author.id,
      name: author.username,
      text: message.content.replaceAll(new RegExp(`<@!?${me.id}>`, 'g'), ''),
      repliesTo: message.message_reference?.message_id,
      files: attachments.map(({ filename: name, content_type: mediaType, size, url }) => ({
        name,
        mediaType,
        size,
        download: () => download(url),
      })),
    };
  }

  async function readPress(press: APIInteraction, signal: AbortSignal): Promise<Update | undefined> {
    const user = press.member?.user ?? press.user;
    if (press.type !== InteractionType.MessageComponent || !user) return undefined;
    const { id, guild_id: guild, message } = press;
    const body = { type: InteractionResponseType.DeferredMessageUpdate };
    // Without it the button says that it failed, though the press counts.
    client.post(Routes.interactionCallback(id, press.token), { body, auth: false }).catch(() => {});
    return {
      kind: 'press',
      id,
      place: await placeOf(guild, message.channel_id, signal),
      direct: !guild,
      user: user.id,
      name: user.username,
      value: press.data.custom_id,
    };
  }

  async function read(
    payload: GatewayDispatchPayload,
    me: APIUser,
    signal: AbortSignal,
  ): Promise<Update | undefined> {
    if (payload.t === GatewayDispatchEvents.MessageCreate) return readMessage(payload.d, me, signal);
    return payload.t === GatewayDispatchEvents.InteractionCreate ? readPress(payload.d, signal) : undefined;
  }

  const post = (
    place: ChatLocation,
    body: RESTPostAPIChannelMessageJSONBody,
    files?: { name: string; data: Buffer }[],
  ): Promise<unknown> =>
    rest().post(Routes.channelMessages(channelOf(place)), { body: { ...body, ...QUIET }, files });

  return {
    limit: 2000,
    render: (markdown) => markdown,
    identify: async () => (await whoAmI()).username,

    async listen(listener, signal) {
      const me = await whoAmI();
      signal.throwIfAborted();
      // The library's own store of sessions is one for the whole process, where several bots have a shard 0.
      let session = interrupted;
      let [isOver, hasConnected] = [false, false];
      routeSdkRequests();
      const gateway = new WebSocketManager({
        token,
        intents: INTENTS,
        rest: rest(),
        // Destroying it between two tries to reconnect does not stop the next, which begins by asking this.
        retrieveSessionInfo: () => (isOver ? new Promise(() => {}) : session),
        updateSessionInfo: (_shard, info) => void (session = info),
      });
      // The library keeps the answer. Until there is one, the session stays for the next try.
      await gateway.fetchGatewayInformation();
      signal.throwIfAborted();
      interrupted = null;
      const ended = Promise.withResolvers<void>();
      const end = (): void => ended.resolve();
      signal.addEventListener('abort', end);
      const connected = (): void => {
        hasConnected = true;
        if (!isOver) listener.connected(me.username);
      };
      gateway
        .on(WebSocketShardEvents.Ready, connected)
        .on(WebSocketShardEvents.Resumed, connected)
        .on(WebSocketShardEvents.Closed, () => isOver || listener.reconnecting())
        .on(WebSocketShardEvents.Error, ended.reject)
        // With the network down, the library would forget the session and try twice a second.
        .on(WebSocketShardEvents.SocketError, (error) => {
          if (hasConnected && !isOver) interrupted = session;
          ended.reject(error);
        })
        .on(WebSocketShardEvents.Dispatch, (payload) => {
          takenIn = takenIn
            .then(() => read(payload, me, signal))
            .then((update) => update && insist(signal, () => listener.receive(update)))
            .catch(ended.reject);
        });
      const connecting = gateway.connect().then(() => (isOver ? gateway.destroy() : undefined));
      try {
        await Promise.race([connecting, ended.promise]);
        await ended.promise;
      } finally {
        signal.removeEventListener('abort', end);
        isOver = true;
        void Promise.resolve(gateway.destroy()).catch(() => {});
      }
    },

    send: async (place, content, buttons) =>
      ((await post(place, { content, components: rowsOf(buttons) })) as APIMessage).id,
    rewrite: (place, message, content) =>
      rest().patch(Routes.channelMessage(channelOf(place), message), {
        body: { content, components: [], ...QUIET },
      }),
    sendFile: (place, name, data) => post(place, {}, [{ name, data }]),
    typing: (place) => rest().post(Routes.channelTyping(channelOf(place))),
    classify,
  };
}
