// Discord's REST API and gateway: discord.com/developers/docs
import { Hono } from 'hono';
import type { WebSocket } from 'ws';
import {
  failing,
  listen,
  OWNER,
  RETRY_AFTER,
  type Sent,
  type Service,
  valueOf,
  socketUrl,
} from './service.ts';

const TOKEN = 'discord-token-of-the-tests';
const ME = { id: '700', username: 'team_bot', bot: true };
const OP = { dispatch: 0, heartbeat: 1, identify: 2, resume: 6, hello: 10, ack: 11 };
const SUPPRESS_EMBEDS = 4;

interface Outgoing {
  content?: string;
  flags?: number;
  allowed_mentions?: { parse: string[] };
  components?: { components: { label: string; custom_id: string }[] }[];
}

const failure = (status: number, message: string, code = 0) => Response.json({ message, code }, { status });
const rateLimited = () =>
  Response.json(
    { message: 'You are being rate limited.', retry_after: RETRY_AFTER, global: false },
    {
      status: 429,
      headers: {
        'retry-after': `${RETRY_AFTER}`,
        'x-ratelimit-limit': '5',
        'x-ratelimit-remaining': '0',
        'x-ratelimit-reset-after': RETRY_AFTER.toFixed(3),
        'x-ratelimit-scope': 'user',
      },
    },
  );
const buttonsIn = ({ components = [] }: Outgoing) =>
  components.flatMap((row) => row.components.map(({ label, custom_id }) => ({ label, value: custom_id })));

interface Discord extends Service {
  /** The next look-ups of a channel, and of the gateway's address, fail with these statuses. */
  failedLookUps: number[];
}

export async function serveDiscord(): Promise<Discord> {
  const sent: Sent[] = [];
  const { failures, limitedChats, next: nextFailure, tooEarly } = failing();
  const failedLookUps: number[] = [];
  const files: string[] = [];
  const parents = new Map<string, string>();
  const events: string[] = [];
  let live: WebSocket | undefined;
  let last = 0;
  const placeOf = (id: string) => (parents.has(id) ? { chat: parents.get(id)!, thread: id } : { chat: id });

  const app = new Hono()
    .get('/attachments/:id', (c) => c.text(files[Number(c.req.param('id'))]!))
    .post('/v10/interactions/:id/:token/callback', (c) => c.body(null, 204))
    .use((c, next) =>
      c.req.header('authorization') === `Bot ${TOKEN}`
        ? next()
        : Promise.resolve(failure(401, '401: Unauthorized')),
    )
    .get('/v10/users/:me', (c) => c.json(ME))
    .on('GET', ['/v10/gateway/bot', '/v10/channels/:id'], (_, next) => {
      const status = failedLookUps.shift();
      if (!status) return next();
      return Promise.resolve(status === 429 ? rateLimited() : failure(status, 'Nothing to show'));
    })
    .get('/v10/gateway/bot', (c) =>
      c.json({
        url: socketUrl(c.req.header('host')),
        shards: 1,
        session_start_limit: { total: 1000, remaining: 1000, reset_after: 60_000, max_concurrency: 1 },
      }),
    )
    .get('/v10/channels/:id', (c) => {
      const parent_id = parents.get(c.req.param('id'));
      // A channel's own parent is its category.
      return c.json(parent_id ? { type: 11, parent_id } : { type: 0, parent_id: '5' });
    })
    .post('/v10/channels/:id/typing', (c) => c.body(null, 204))
    .patch('/v10/channels/:id/messages/:message', async (c) => {
      const message = sent[Number(c.req.param('message')) - 1];
      if (!message || (message.thread ?? message.chat) !== c.req.param('id'))
        return failure(404, 'Unknown Message', 10_008);
      const body = await c.req.json<Outgoing>();
      Object.assign(message, {
        edited: body.content,
        buttons: body.components ? buttonsIn(body) : message.buttons,
      });
      return c.json({});
    })
    .post('/v10/channels/:id/messages', async (c) => {
      const place = placeOf(c.req.param('id'));
      const status = nextFailure(place.chat);
      if (status === 429) return rateLimited();
      if (status)
        return status < 500 ? failure(status, 'Missing Access', 50_001) : failure(status, 'Bad Gateway');
      const upload = (await c.req.parseBody())['files[0]'] as File | undefined;
      if (upload)
        return c.json({
          id: sent.push({
            ...place,
            text: '',
            buttons: [],
            file: { name: upload.name, content: await upload.text() },
          }),
        });
      const body = await c.req.json<Outgoing>();
      const { content: text = '', flags = 0, allowed_mentions } = body;
      if (!text || text.length > 2000) return failure(400, 'Invalid Form Body', 50_035);
      const pings = /@(everyone|here)/.test(text) && (allowed_mentions?.parse.includes('everyone') ?? true);
      return c.json({
        id: String(
          sent.push({
            ...place,
            text,
            buttons: buttonsIn(body),
            pings,
            previews: !(flags & SUPPRESS_EMBEDS),
          }),
        ),
      });
    });

  const { host, sockets, goDown, close } = await listen(app);
  function dispatch(t: string, d: object) {
    const event = JSON.stringify({ op: OP.dispatch, s: events.length + 1, t, d });
    events.push(event);
    live?.send(event);
  }
  sockets.on('connection', (socket) => {
    socket.send(JSON.stringify({ op: OP.hello, d: { heartbeat_interval: 41_250 } }));
    socket.on('message', (data: Buffer) => {
      const { op, d } = JSON.parse(data.toString());
      if (op === OP.heartbeat) return socket.send(JSON.stringify({ op: OP.ack }));
      if (d.token !== TOKEN) return socket.close(4004);
      live = socket;
      if (op === OP.identify)
        return dispatch('READY', {
          user: ME,
          session_id: 'one',
          resume_gateway_url: `ws://${host}`,
          guilds: [],
        });
      for (const missed of events.slice(d.seq)) socket.send(missed);
      dispatch('RESUMED', {});
    });
  });

  const person = (id: number) => ({ id: String(id), username: `User ${id}` });
  return {
    secrets: { DISCORD_BOT_TOKEN: TOKEN },
    baseUrl: `http://${host}`,
    sent,
    failures,
    limitedChats,
    tooEarly,
    failedLookUps,
    goDown,
    close,
    say(text, { user = OWNER, group, thread, mention = true, file, replyTo } = {}) {
      if (group && thread) parents.set(thread, group);
      const message = {
        id: String(++last),
        type: replyTo ? 19 : 0,
        message_reference: replyTo && { message_id: String(sent.indexOf(replyTo) + 1) },
        author: person(user),
        channel_id: thread ?? group ?? `9${user}`,
        guild_id: group && '1',
        // Without the privileged intent, a server's messages are blank unless they mention the bot.
        content: group ? (mention ? `<@${ME.id}> ${text}` : '') : text,
        mentions: group && mention ? [ME] : [],
        attachments: file
          ? [
              {
                filename: file.name,
                content_type: file.type,
                size: file.content.length,
                url: `http://${host}/attachments/${files.push(file.content) - 1}`,
              },
            ]
          : [],
      };
      const again = () => dispatch('MESSAGE_CREATE', message);
      again();
      return again;
    },
    press(message, label, user = OWNER) {
      const shown = { id: String(sent.indexOf(message) + 1), channel_id: message.chat };
      dispatch('INTERACTION_CREATE', {
        id: String(++last),
        type: 3,
        token: 'once',
        user: person(user),
        message: shown,
        data: { custom_id: valueOf(message, label) },
      });
    },
  };
}
