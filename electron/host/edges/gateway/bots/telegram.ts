// Telegram's Bot API, by long polling. grammY's web build uses Node's own fetch, where its default one brings polyfills.
import type { Message, Update as TelegramUpdate, User, UserFromGetMe } from 'grammy/types';
import { Api, GrammyError, InputFile } from 'grammy/web';
import type { ChatLocation } from '#host/state/channels/bindings.ts';
import type { Access, Adapter, IncomingFile, Update } from './adapter.ts';
import { download, failureOfStatus, limited, REQUEST_TIMEOUT_MS } from './adapter.ts';
import { renderer } from './markup.ts';

const POLL_SECONDS = 50;

const COMMANDS = Object.entries({
  new: 'Start a new conversation',
  stop: 'Stop the reply',
  status: 'What is running, and what waits for you',
  task: 'Put a task on the board',
  goal: 'Give the team a goal',
}).map(([command, description]) => ({ command, description }));

const render = renderer({
  strong: (text) => `<b>${text}</b>`,
  em: (text) => `<i>${text}</i>`,
  del: (text) => `<s>${text}</s>`,
  code: (text) => `<code>${text}</code>`,
  block: (text) => `<pre>${text}</pre>`,
  // Quotes may not nest.
  quote: (text) => `<blockquote>${text.replaceAll(/<\/?blockquote>/g, '')}</blockquote>`,
  link: (url, label) => `<a href="${url}">${label}</a>`,
});

/** grammY's types name the signal of its polyfill, which Node's own stands in for. */
type Signal = Parameters<Api['getMe']>[0];

function senderOf(
  message: Pick<Message, 'chat' | 'is_topic_message' | 'message_thread_id'>,
  from: User,
): Omit<Update, 'kind' | 'id'> {
  const thread = message.is_topic_message ? String(message.message_thread_id) : '';
  return {
    place: { guild: '', chat: String(message.chat.id), thread },
    direct: message.chat.type === 'private',
    user: String(from.id),
    name: from.username ? `${from.first_name} @${from.username}` : from.first_name,
  };
}

/** Both the group and the supergroup that it became are told. */
function moveIn({
  chat,
  migrate_from_chat_id: from,
  migrate_to_chat_id: to,
}: Message): { from: number; to: number } | undefined {
  return from || to ? { from: from ?? chat.id, to: to ?? chat.id } : undefined;
}

const topicOf = ({ thread }: ChatLocation): { message_thread_id?: number } =>
  thread ? { message_thread_id: Number(thread) } : {};

const NO_PREVIEW = { link_preview_options: { is_disabled: true } };

/** Words whose formatting Telegram will not take go as they were written. */
async function formatted<T>(
  markdown: string,
  post: (text: string, options: typeof NO_PREVIEW & { parse_mode?: 'HTML' }) => Promise<T>,
): Promise<T> {
  try {
    return await post(render(markdown), { ...NO_PREVIEW, parse_mode: 'HTML' });
  } catch (error) {
    if (!(error instanceof GrammyError && /entit|URL/i.test(error.description))) throw error;
    return post(markdown, NO_PREVIEW);
  }
}

export function open({ tokens: [token = ''], baseUrl = 'https://api.telegram.org' }: Access): Adapter {
  const apiRoot = baseUrl.replace(/\/+$/, '');
  const api = new Api(token, {
    apiRoot,
    timeoutSeconds: REQUEST_TIMEOUT_MS / 1000,
    baseFetchConfig: { duplex: 'half' },
  });

  /** Asking again during a wait can lengthen it, so the typing sign is left out until it is over. */
  let quietUntil = 0;
  api.config.use(async (call, ...request) => {
    const response = await call(...request);
    const seconds = !response.ok && response.parameters?.retry_after;
    if (seconds) quietUntil = Math.max(quietUntil, Date.now() + seconds * 1000);
    return response;
  });

  function filesOf({ photo, document, video, audio, voice, video_note }: Message): IncomingFile[] {
    const found = [
      { file: photo?.at(-1), name: 'photo.jpg', mediaType: 'image/jpeg' },
      { file: voice, name: 'voice.ogg' },
      { file: video_note, name: 'video.mp4' },
      ...[document, video, audio].map((file) => ({
        file,
        name: file?.file_name ?? 'file',
        mediaType: file?.mime_type,
      })),
    ];
    return found.flatMap(({ file, ...rest }) => {
      if (!file) return [];
      const fetchFile = async (): Promise<Response> =>
        download(`${apiRoot}/file/bot${token}/${(await api.getFile(file.file_id)).file_path}`);
      return { ...rest, size: file.file_size ?? 0, download: fetchFile };
    });
  }

  function read(
    { update_id, message, callback_query: press }: TelegramUpdate,
    me: UserFromGetMe,
  ): Update | undefined {
    const id = `${me.id}:${update_id}`;
    if (press?.message && press.data) {
      // It only ends the spinner on the button.
      api.answerCallbackQuery(press.id).catch(() => {});
      return { kind: 'press', id, ...senderOf(press.message, press.from), value: press.data };
    }
    if (!message?.from || message.from.is_bot) return undefined;
    const said = message.text ?? message.caption ?? '';
    const text = said.replaceAll(new RegExp(String.raw`@${me.username}\b`, 'gi'), '');
    const sender = senderOf(message, message.from);
    const isForUs =
      text !== said || message.reply_to_message?.from?.id === me.id || /^\/\w+(\s|$)/.test(said);
    const repliesTo = message.reply_to_message?.message_id.toString();
    return sender.direct || isForUs
      ? { kind: 'message', id, ...sender, text, files: filesOf(message), repliesTo }
      : undefined;
  }

  return {
    limit: 4096,
    render,
    identify: async () => `@${(await api.getMe()).username}`,

    async listen(listener, stop) {
      const signal = stop as Signal;
      const me = await api.getMe(signal);
      // The menu is a convenience: the commands work without it.
      api.setMyCommands(COMMANDS, {}, signal).catch(() => {});
      // Asking from an offset confirms all before it. The first poll returns at once, to show any conflict.
      for (let offset = 0, timeout = 0; !stop.aborted; timeout = POLL_SECONDS) {
        const updates = await api.getUpdates(
          { offset, timeout, allowed_updates: ['message', 'callback_query'] },
          signal,
        );
        if (timeout === 0) listener.connected(`@${me.username}`);
        for (const each of updates) {
          const move = each.message && moveIn(each.message);
          if (move) listener.moved(String(move.from), String(move.to));
          const update = read(each, me);
          if (update) await listener.receive(update);
          offset = each.update_id + 1;
        }
      }
    },

    async send(place, markdown, buttons) {
      const inline_keyboard = buttons.map(({ label, value }) => [{ text: label, callback_data: value }]);
      const reply_markup = buttons.length > 0 ? { inline_keyboard } : undefined;
      const { message_id } = await formatted(markdown, (text, options) =>
        api.sendMessage(place.chat, text, { ...options, ...topicOf(place), reply_markup }),
      );
      return String(message_id);
    },

    rewrite: (place, message, markdown) =>
      formatted(markdown, (text, options) => api.editMessageText(place.chat, Number(message), text, options)),

    sendFile: (place, name, content) =>
      api.sendDocument(place.chat, new InputFile(content, name), topicOf(place)),
    async typing(place) {
      if (Date.now() >= quietUntil) await api.sendChatAction(place.chat, 'typing', topicOf(place));
    },

    classify(error) {
      if (!(error instanceof GrammyError)) return { kind: 'passing' };
      const { error_code: status, parameters } = error;
      if (status === 409) return { kind: 'conflict' };
      // A token of the wrong shape is no path at all.
      if (status === 404) return { kind: 'token' };
      const { retry_after: seconds, migrate_to_chat_id: successor } = parameters;
      if (seconds) return limited(seconds * 1000);
      return { ...failureOfStatus(status), movedTo: successor?.toString() };
    },
  };
}
