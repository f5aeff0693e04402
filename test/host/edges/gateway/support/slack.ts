// Slack's Web API and Socket Mode: docs.slack.dev/apis
import { type Context, Hono } from 'hono';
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

const [BOT_TOKEN, APP_TOKEN] = ['xoxb-of-the-tests', 'xapp-of-the-tests'];

interface Block {
  text?: { text: string; verbatim?: boolean };
  elements?: { text: { text: string }; value: string }[];
}

const failure = (error: string) => Response.json({ ok: false, error });
const ok = (result = {}) => Response.json({ ok: true, ...result });
const formOf = async (c: Context) => (await c.req.parseBody()) as Record<string, string>;
const buttonsIn = (blocks: Block[]) =>
  blocks.flatMap(({ elements = [] }) => elements.map(({ text, value }) => ({ label: text.text, value })));

interface Slack extends Service {
  /** The next look-ups of a user fail with these errors. */
  failedLookUps: string[];
}

export async function serveSlack(): Promise<Slack> {
  const failedLookUps: string[] = [];
  const sent: Sent[] = [];
  const { failures, limitedChats, next: nextFailure, tooEarly } = failing();
  const files: { name: string; content: string }[] = [];
  const unacknowledged = new Map<string, string>();
  let last = 0;

  const app = new Hono()
    .post('/upload/:id', async (c) => {
      files[Number(c.req.param('id'))]!.content = await ((await c.req.parseBody()).body as File).text();
      return c.text('OK');
    })
    .use((c, next) => {
      const needed = c.req.path === '/api/apps.connections.open' ? APP_TOKEN : BOT_TOKEN;
      return c.req.header('authorization') === `Bearer ${needed}`
        ? next()
        : Promise.resolve(failure('invalid_auth'));
    })
    .get('/download/:id', (c) => {
      const { name, content } = files[Number(c.req.param('id'))]!;
      return name.startsWith('private') ? c.html('<h1>Sign in</h1>') : c.text(content);
    })
    .post('/api/auth.test', () => ok({ user: 'team_bot', user_id: 'UBOT' }))
    .post('/api/apps.connections.open', (c) => ok({ url: `${socketUrl(c.req.header('host'))}/link` }))
    .post('/api/users.info', async (c) => {
      const error = failedLookUps.shift();
      return error ? failure(error) : ok({ user: { real_name: `User ${(await formOf(c)).user}` } });
    })
    .post('/api/chat.postMessage', async (c) => {
      const form = await formOf(c);
      const status = nextFailure(form.channel!);
      if (status === 429)
        return c.json({ ok: false, error: 'ratelimited' }, 429, { 'retry-after': `${RETRY_AFTER}` });
      // Only an outage has a status of its own: a refusal comes with a 200.
      if (status) return status < 500 ? failure('not_in_channel') : new Response('Bad Gateway', { status });
      const blocks = JSON.parse(form.blocks!) as Block[];
      const { text, verbatim } = blocks[0]!.text!;
      if (text.length > 3000) return failure('invalid_blocks');
      const pings = /<[!@]/.test(text + form.text) || (!verbatim && /@(channel|here|everyone)/.test(text));
      const previews = form.unfurl_links !== 'false' || form.unfurl_media !== 'false';
      return ok({
        ts: String(
          sent.push({
            chat: form.channel!,
            thread: form.thread_ts,
            text,
            buttons: buttonsIn(blocks),
            previews,
            pings,
          }),
        ),
      });
    })
    .post('/api/chat.update', async (c) => {
      const { channel, ts, text, blocks } = await formOf(c);
      const message = sent[Number(ts) - 1];
      if (!message || message.chat !== channel) return failure('message_not_found');
      Object.assign(message, { edited: text, buttons: buttonsIn(JSON.parse(blocks!)) });
      return ok();
    })
    .post('/api/files.getUploadURLExternal', async (c) => {
      const id = String(files.push({ name: (await formOf(c)).filename!, content: '' }) - 1);
      return ok({ file_id: id, upload_url: `http://${c.req.header('host')}/upload/${id}` });
    })
    .post('/api/files.completeUploadExternal', async (c) => {
      const form = await formOf(c);
      const [uploaded] = JSON.parse(form.files!) as { id: string }[];
      sent.push({ chat: form.channel_id!, text: '', buttons: [], file: files[Number(uploaded!.id)] });
      return ok();
    });

  const { host, sockets, goDown, close } = await listen(app);
  sockets.on('connection', (socket) => {
    socket.on('message', (data: Buffer) => unacknowledged.delete(JSON.parse(data.toString()).envelope_id));
    socket.send(JSON.stringify({ type: 'hello' }));
    // Slack's tries come at once, after a minute and after five. Here the next comes as soon as it can.
    unacknowledged.forEach((envelope) => socket.send(envelope));
  });
  function deliver(type: string, payload: object) {
    const envelope_id = `envelope-${++last}`;
    const envelope = JSON.stringify({ type, envelope_id, payload });
    // A press that is not acknowledged is shown to its user as an error, and is not sent again.
    if (type === 'events_api') unacknowledged.set(envelope_id, envelope);
    [...sockets.clients].at(-1)?.send(envelope);
  }

  return {
    secrets: { SLACK_BOT_TOKEN: BOT_TOKEN, SLACK_APP_TOKEN: APP_TOKEN },
    baseUrl: `http://${host}/api/`,
    sent,
    failures,
    limitedChats,
    tooEarly,
    failedLookUps,
    goDown,
    close,
    say(said, { user = OWNER, group, thread, mention = true, file, replyTo } = {}) {
      const text = said.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
      const shared = file && {
        name: file.name,
        mimetype: file.type,
        size: file.content.length,
        url_private_download: `http://${host}/download/${files.push(file) - 1}`,
      };
      const event = {
        ...(group && mention
          ? { type: 'app_mention', text: `<@UBOT> ${text}` }
          : { type: 'message', text, channel_type: group ? 'channel' : 'im' }),
        user: String(user),
        channel: group ?? `D${user}`,
        ts: `1700000000.${++last}`,
        thread_ts: replyTo ? String(sent.indexOf(replyTo) + 1) : thread,
        ...(shared && { subtype: 'file_share', files: [shared] }),
      };
      const again = () => deliver('events_api', { team_id: '1', event });
      again();
      return again;
    },
    press(message, label, user = OWNER) {
      deliver('interactive', {
        type: 'block_actions',
        trigger_id: String(++last),
        team: { id: '1' },
        user: { id: String(user) },
        channel: { id: message.chat },
        message: { ts: String(sent.indexOf(message) + 1), thread_ts: message.thread },
        actions: [{ value: valueOf(message, label) }],
      });
    },
  };
}
