// Slack's Web API, with events over Socket Mode.
import { setTimeout as sleep } from 'node:timers/promises';
import { SocketModeClient } from '@slack/socket-mode';
import {
  type KnownBlock,
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
} from '@slack/web-api';
import { routeRequests } from '#network/dispatchers.ts';
import { proxyFor } from '#network/route.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Access, Adapter, Button, Failure, IncomingFile, Update } from './adapter.ts';
import { download, failureOfStatus, limited, REQUEST_TIMEOUT_MS } from './adapter.ts';
import { renderer } from './markup.ts';

/** Slack delivers again what it has not heard of in three seconds. */
const ACK_MS = 2000;

const TOKEN_ERRORS =
  /^(invalid_auth|not_authed|account_inactive|token_revoked|token_expired|not_allowed_token_type)$/;
const PASSING_ERRORS =
  /^(internal_error|fatal_error|service_unavailable|request_timeout|team_added_to_org|org_login_required)$/;

function classify(error: unknown): Failure {
  if (error instanceof WebAPIRateLimitedError) return limited(error.retryAfter * 1000);
  if (error instanceof WebAPIHTTPError) return failureOfStatus(error.statusCode);
  if (!(error instanceof WebAPIPlatformError)) return { kind: 'passing' };
  const { error: code, response_metadata: metadata } = error.data;
  if (/^rate_?limited$/.test(code)) return limited((metadata?.retryAfter ?? 0) * 1000);
  if (TOKEN_ERRORS.test(code)) return { kind: 'token' };
  // The SDK gives a body that is not JSON, such as a proxy's page, in the place of a code.
  return { kind: PASSING_ERRORS.test(code) || !/^\w+$/.test(code) ? 'passing' : 'refused' };
}

const render = renderer({
  strong: (text) => `*${text}*`,
  em: (text) => `_${text}_`,
  del: (text) => `~${text}~`,
  code: (text) => `\`${text}\``,
  block: (text) => `\`\`\`\n${text}\n\`\`\``,
  quote: (text) => text.replaceAll(/^/gm, '> '),
  link: (url, label) => `<${url}|${label}>`,
});

/** Failures are thrown as well as logged, and the log would be the command's output. */
const silent = (): void => {};
const logger: Logger = {
  debug: silent,
  info: silent,
  warn: silent,
  error: silent,
  setLevel: silent,
  setName: silent,
  getLevel: () => LogLevel.ERROR,
};

interface MessageEvent {
  type: 'message' | 'app_mention';
  subtype?: string;
  bot_id?: string;
  user?: string;
  text?: string;
  channel: string;
  channel_type?: string;
  ts: string;
  thread_ts?: string;
  files?: { name?: string; mimetype?: string; size?: number; url_private_download?: string }[];
}

interface BlockActions {
  type: string;
  trigger_id: string;
  team?: { id: string };
  user: { id: string; username?: string };
  channel?: { id: string };
  message?: { thread_ts?: string };
  actions?: { value?: string }[];
}

type Envelope = { ack(): Promise<void> } & (
  | { type: 'events_api'; body: { team_id: string; event?: MessageEvent } }
  | { type: 'interactive'; body: BlockActions }
);

const plain = (text: string): string =>
  text
    .replaceAll(/<((?:https?|mailto):[^|>]*)(?:\|[^>]*)?>/g, '$1')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');

function blocksOf(text: string, buttons: Button[]): KnownBlock[] {
  // Without `verbatim`, Slack itself would make a mention of a bare @channel.
  const words: KnownBlock = { type: 'section', expand: true, text: { type: 'mrkdwn', text, verbatim: true } };
  const elements = buttons.map(
    ({ label, value }) =>
      ({ type: 'button', action_id: value, value, text: { type: 'plain_text', text: label } }) as const,
  );
  return elements.length > 0 ? [words, { type: 'actions', elements }] : [words];
}

export function open({ tokens: [token = '', appToken = ''], baseUrl }: Access): Adapter {
  // Whoever calls tries again, and can be stopped meanwhile.
  const clientOptions = {
    slackApiUrl: baseUrl ?? 'https://slack.com/api/',
    logger,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: REQUEST_TIMEOUT_MS,
  };
  const web = new WebClient(token, clientOptions);
  const names = new Map<string, string>();

  async function nameOf(user: string): Promise<string> {
    try {
      if (!names.has(user)) names.set(user, (await web.users.info({ user })).user?.real_name ?? user);
    } catch (error) {
      // The id will do: for good without the scope to read names, and otherwise for this message.
      if (classify(error).kind === 'refused') names.set(user, user);
    }
    return names.get(user) ?? user;
  }

  async function fetchFile(url: string, mediaType: string | undefined): Promise<Response> {
    const response = await download(url, { authorization: `Bearer ${token}` });
    // An app that may not read the file is sent the sign-in page, with a status of 200.
    if (response.headers.get('content-type')?.startsWith('text/html') && mediaType !== 'text/html')
      throw new Refusal('the Slack app needs the scope files:read', 'Slack 应用需要 files:read 权限');
    return response;
  }

  const filesOf = ({ files = [] }: MessageEvent): IncomingFile[] =>
    files.flatMap(({ name = 'file', mimetype: mediaType, size = 0, url_private_download: url }) =>
      // A file that is kept elsewhere has no such address, and must not be sent the token.
      url ? { name, mediaType, size, download: () => fetchFile(url, mediaType) } : [],
    );

  async function readMessage(guild: string, event: MessageEvent, me: string): Promise<Update | undefined> {
    const { type, subtype, user, channel: chat, ts, thread_ts } = event;
    const direct = type === 'message' && event.channel_type === 'im';
    const isPerson = user && !event.bot_id && [undefined, 'file_share', 'thread_broadcast'].includes(subtype);
    if (!isPerson || !(direct || type === 'app_mention')) return undefined;
    const place = { guild, chat, thread: thread_ts ?? (direct ? '' : ts) };
    const text = plain((event.text ?? '').replaceAll(`<@${me}>`, ''));
    return {
      kind: 'message',
      id: `${chat}:${ts}`,
      place,
      direct,
      user,
      name: await nameOf(user),
      text,
      files: filesOf(event),
      repliesTo: thread_ts,
    };
  }

  function readPress({
    trigger_id: id,
    team,
    user,
    channel,
    message,
    actions,
  }: BlockActions): Update | undefined {
    const value = actions?.[0]?.value;
    if (!channel || !message || !value) return undefined;
    return {
      kind: 'press',
      id,
      place: { guild: team?.id ?? '', chat: channel.id, thread: message.thread_ts ?? '' },
      direct: channel.id.startsWith('D'),
      user: user.id,
      name: user.username ?? user.id,
      value,
    };
  }

  const read = async (envelope: Envelope, me: string): Promise<Update | undefined> =>
    envelope.type === 'events_api'
      ? // A notice, such as that the app is rate-limited, has no event.
        envelope.body.event && readMessage(envelope.body.team_id, envelope.body.event, me)
      : readPress(envelope.body);

  return {
    limit: 3000,
    render,
    async identify() {
      const [{ user }] = await Promise.all([
        web.auth.test(),
        new WebClient(appToken, clientOptions).apps.connections.open(),
      ]);
      return `@${user}`;
    },

    async listen(listener, signal) {
      const { user, user_id: me = '' } = await web.auth.test();
      // With no proxy the SDK's own is better: it can cut a socket that will not close.
      const dispatcher = (await proxyFor(new URL(clientOptions.slackApiUrl))) && routeRequests(proxyFor);
      signal.throwIfAborted();
      const socket = new SocketModeClient({
        appToken,
        logger,
        clientOptions,
        dispatcher,
        autoReconnectEnabled: false,
      });
      const ended = Promise.withResolvers<void>();
      const end = (): void => ended.resolve();
      signal.addEventListener('abort', end);
      let takenIn: Promise<unknown> = Promise.resolve();
      socket.on('disconnected', end).on('slack_event', (envelope: Envelope) => {
        const stored = takenIn
          .then(() => read(envelope, me))
          .then((update) => update && listener.receive(update));
        takenIn = stored.catch(ended.reject);
        Promise.race([stored, sleep(ACK_MS)])
          .then(() => envelope.ack())
          .catch(silent);
      });
      try {
        await Promise.race([socket.start().then(() => listener.connected(`@${user}`)), ended.promise]);
        await ended.promise;
      } finally {
        signal.removeEventListener('abort', end);
        void socket.disconnect();
      }
    },

    async send({ chat: channel, thread }, markdown, buttons) {
      const text = render(markdown);
      const quiet = { unfurl_links: false, unfurl_media: false, link_names: false };
      const { ts = '' } = await web.chat.postMessage({
        channel,
        thread_ts: thread || undefined,
        text,
        blocks: blocksOf(text, buttons),
        ...quiet,
      });
      return ts;
    },

    rewrite({ chat: channel }, ts, markdown) {
      const text = render(markdown);
      return web.chat.update({ channel, ts, text, blocks: blocksOf(text, []), link_names: false });
    },

    sendFile({ chat: channel_id, thread: thread_ts }, filename, file) {
      return web.filesUploadV2(
        thread_ts ? { channel_id, thread_ts, filename, file } : { channel_id, filename, file },
      );
    },

    classify,
  };
}
