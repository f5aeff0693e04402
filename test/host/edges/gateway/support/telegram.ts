// Telegram's Bot API: core.telegram.org/bots/api
import { EventEmitter, once } from 'node:events';
import { Hono } from 'hono';
import { failing, listen, OWNER, RETRY_AFTER, type Sent, type Service, valueOf } from './service.ts';

const TOKEN = '700:telegram-token-of-the-tests';
const ME = { id: 700, is_bot: true, first_name: 'Bot', username: 'team_bot' };
const TAG = /<\/?(b|i|s|code|pre|blockquote|a)( href="[^"]*")?>/g;

const failure = (error_code: number, description: string, parameters?: object) =>
  Response.json({ ok: false, error_code, description, parameters }, { status: error_code });
const ok = (result: unknown) => Response.json({ ok: true, result });

interface Outgoing {
  chat_id: string;
  message_thread_id?: number;
  text: string;
  parse_mode?: string;
  link_preview_options?: { is_disabled: boolean };
  reply_markup?: { inline_keyboard: { text: string; callback_data: string }[][] };
}

interface Telegram extends Service {
  rival(on: boolean): void;
  /** Makes a supergroup of a group. The bot misses the notices if it is off for over a day. */
  upgrade(group: string, supergroup: string, notices: 'delivered' | 'missed'): void;
}

export async function serveTelegram(): Promise<Telegram> {
  const sent: Sent[] = [];
  const { failures, limitedChats, next: nextFailure, tooEarly } = failing();
  const files: string[] = [];
  const successors = new Map<string, number>();
  let updates: { update_id: number }[] = [];
  const news = new EventEmitter().setMaxListeners(0);
  let [last, hasRival] = [0, false];
  const wake = () => news.emit('news');
  const deliver = (update: { update_id: number }) => {
    updates.push(update);
    wake();
  };

  function sendMessage({
    chat_id,
    message_thread_id,
    text,
    parse_mode,
    link_preview_options,
    reply_markup,
  }: Outgoing) {
    const status = nextFailure(chat_id);
    if (status === 429)
      return failure(429, `Too Many Requests: retry after ${RETRY_AFTER}`, { retry_after: RETRY_AFTER });
    if (status) return failure(status, status < 500 ? 'Forbidden: not here' : 'Bad Gateway');
    const migrate_to_chat_id = successors.get(chat_id);
    if (migrate_to_chat_id)
      return failure(400, 'Bad Request: group chat was upgraded to a supergroup chat', {
        migrate_to_chat_id,
      });
    const bare = parse_mode ? text.replaceAll(TAG, '') : text;
    if (parse_mode && /[<>]|&(?!(lt|gt|amp|quot);)/.test(bare))
      return failure(400, "Bad Request: can't parse entities");
    if (bare.replaceAll(/&\w+;/g, '_').length > 4096) return failure(400, 'Bad Request: message is too long');
    const buttons = (reply_markup?.inline_keyboard.flat() ?? []).map((key) => ({
      label: key.text,
      value: key.callback_data,
    }));
    if (buttons.some(({ value }) => Buffer.byteLength(value) > 64))
      return failure(400, 'Bad Request: BUTTON_DATA_INVALID');
    const previews = !link_preview_options?.is_disabled;
    return ok({
      message_id: sent.push({
        chat: chat_id,
        thread: message_thread_id?.toString(),
        text,
        buttons,
        previews,
        pings: false,
      }),
    });
  }

  const app = new Hono()
    .get(`/file/:bot/:id`, (c) =>
      c.req.param('bot') === `bot${TOKEN}` ? c.text(files[Number(c.req.param('id'))]!) : c.notFound(),
    )
    .use((c, next) =>
      c.req.path.startsWith(`/bot${TOKEN}/`) ? next() : Promise.resolve(failure(401, 'Unauthorized')),
    )
    .post('/:bot/getMe', () => ok(ME))
    .post('/:bot/getUpdates', async (c) => {
      const { offset, timeout } = await c.req.json<{ offset: number; timeout: number }>();
      updates = updates.filter(({ update_id }) => update_id >= offset);
      if (updates.length === 0 && timeout > 0 && !hasRival) await once(news, 'news');
      return hasRival ? failure(409, 'Conflict: terminated by other getUpdates request') : ok(updates);
    })
    .post('/:bot/sendMessage', async (c) => sendMessage(await c.req.json()))
    .post('/:bot/getFile', async (c) => ok({ file_path: (await c.req.json<{ file_id: string }>()).file_id }))
    .post('/:bot/editMessageText', async (c) => {
      const { chat_id, message_id, text, reply_markup } = await c.req.json<
        Outgoing & { message_id: number }
      >();
      const message = sent[message_id - 1];
      if (message?.chat !== chat_id) return failure(400, 'Bad Request: message to edit not found');
      // An edit that names no keyboard takes it away.
      Object.assign(message, { edited: text, buttons: reply_markup ? message.buttons : [] });
      return ok(true);
    })
    .post('/:bot/sendDocument', async (c) => {
      // The SDK writes its parts' headers more tersely than Node's own parser allows.
      const body = await c.req.text();
      const [, chat = ''] = /name="chat_id"\r\n\r\n(.*)\r\n/.exec(body) ?? [];
      const [, name = '', content = ''] =
        /filename="?([^"\r]*)"?\r\n.*?\r\n\r\n(.*?)\r\n--/s.exec(body) ?? [];
      return ok({ message_id: sent.push({ chat, text: '', buttons: [], file: { name, content } }) });
    })
    .post('/:bot/:method{setMyCommands|sendChatAction|answerCallbackQuery}', () => ok(true));

  const { host, goDown, close } = await listen(app);
  const person = (id: number) => ({ id, is_bot: false, first_name: `User ${id}` });
  return {
    secrets: { TELEGRAM_BOT_TOKEN: TOKEN },
    baseUrl: `http://${host}`,
    sent,
    failures,
    limitedChats,
    tooEarly,
    goDown,
    close,
    rival(on) {
      hasRival = on;
      wake();
    },
    upgrade(group, supergroup, notices) {
      const [from, to] = [Number(group), Number(supergroup)];
      successors.set(group, to);
      if (notices === 'missed') return;
      for (const notice of [
        { chat: { id: from, type: 'group' }, migrate_to_chat_id: to },
        { chat: { id: to, type: 'supergroup' }, migrate_from_chat_id: from },
      ]) {
        const update = { update_id: ++last, message: { message_id: last, from: person(OWNER), ...notice } };
        deliver(update);
      }
    },
    say(said, { user = OWNER, group, thread, mention = true, file, replyTo } = {}) {
      const text = group && mention ? `@${ME.username} ${said}` : said;
      const document = file && {
        file_id: String(files.push(file.content) - 1),
        file_name: file.name,
        mime_type: file.type,
        file_size: file.content.length,
      };
      const message = {
        message_id: ++last,
        from: person(user),
        chat: group ? { id: Number(group), type: 'supergroup' } : { id: user, type: 'private' },
        ...(thread && { is_topic_message: true, message_thread_id: Number(thread) }),
        ...(replyTo && { reply_to_message: { message_id: sent.indexOf(replyTo) + 1, from: ME } }),
        ...(document ? { document, caption: text } : { text }),
      };
      const update = { update_id: last, message };
      deliver(update);
      return () => deliver(update);
    },
    press(message, label, user = OWNER) {
      const shown = {
        message_id: sent.indexOf(message) + 1,
        chat: { id: Number(message.chat), type: 'private' },
      };
      const update = {
        update_id: ++last,
        callback_query: {
          id: String(last),
          from: person(user),
          message: shown,
          data: valueOf(message, label),
        },
      };
      deliver(update);
    },
  };
}
