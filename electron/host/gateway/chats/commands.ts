// What a person can type in a chat app, besides talking.
import { boardApi } from '#shared/api/board.ts';
import { commandMark } from '#shared/gateway.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import { titleOf } from '#shared/text.ts';
import { cardWithKey, createCard } from '../../board/edit.ts';
import { defaultWorkspace } from '../../board/workspace.ts';
import { stopTurn } from '../../chat/turns.ts';
import type { Host } from '../../host.ts';
import { openItems } from '../../inbox/items.ts';
import { reportInto } from '../../lead/chat-reports.ts';
import { readSession } from '../../sessions/sessions.ts';
import { type Chat, currentSession, enterSession, leaveSession } from './bindings.ts';
import { answerItem, offerItem } from './items.ts';
import { tell } from './outbox.ts';

const MOST_LISTED = 10;

interface Order {
  host: Host;
  chat: Chat;
  user: string;
  /** Names this one message. */
  key: string;
  /** What follows the command. */
  text: string;
}

const HELP: [command: string, does: Phrase][] = [
  ['new', { en: 'starts a new conversation', zh: '开始新对话' }],
  ['stop', { en: 'stops the reply', zh: '停止回复' }],
  ['status', { en: 'shows what is running and what waits for you', zh: '查看正在进行和等你处理的事' }],
  [
    'task',
    {
      en: 'puts the rest of the message on the board as a task, which reports back here',
      zh: '把后面的内容作为任务放上看板，结果会发回这里',
    },
  ],
];

const STATES = {
  idle: { en: 'is ready', zh: '空闲' },
  running: { en: 'is answering', zh: '正在回复' },
  waiting: { en: 'is waiting for you', zh: '正在等你' },
};

const IDS = [
  ['guild', { en: 'Server id', zh: '服务器 ID' }],
  ['chat', { en: 'Chat id', zh: '聊天 ID' }],
  ['thread', { en: 'Thread id', zh: '话题 ID' }],
] as const;

/** What a route for this chat would name. */
const idsOf = (chat: Chat, language: keyof Phrase): string =>
  IDS.flatMap(([part, label]) => (chat[part] ? `${label[language]} \`${chat[part]}\`` : [])).join(' · ');

/** Resolves to whether there was anything to stop. */
async function halt({ host, chat }: Order): Promise<boolean> {
  const conversation = currentSession(host, chat);
  if (!conversation || readSession(conversation).state === 'idle') return false;
  await stopTurn(host, conversation);
  return true;
}

function status({ host, chat }: Order): void {
  const { profile } = chat;
  const conversation = currentSession(host, chat);
  const state = STATES[conversation ? readSession(conversation).state : 'idle'];
  const tasks = host.db.all<{ id: string; status: string; title: string }>(
    "SELECT id, status, title FROM tasks WHERE assignee = ? AND status NOT IN ('done', 'archived') ORDER BY updated_at DESC",
    profile,
  );
  const lines = tasks
    .slice(0, MOST_LISTED)
    .map((task) => `\n- \`${task.id}\` ${task.status}: ${task.title}`)
    .join('');
  tell(host, chat, {
    en: `${profile} ${state.en}. Open tasks: ${tasks.length}.${lines}\n\n${idsOf(chat, 'en')}`,
    zh: `${profile} ${state.zh}。未完成的任务：${tasks.length} 个。${lines}\n\n${idsOf(chat, 'zh')}`,
  });
  const waiting = openItems(host.board).filter((item) => item.profile === profile);
  for (const item of waiting.slice(0, MOST_LISTED)) offerItem(host, chat, item);
}

function task({ host, chat, user, key, text }: Order): void {
  const mark = commandMark(chat.platform);
  if (!text)
    throw new Refusal(
      `Say what to do, as in: ${mark}task Summarise the news`,
      `请写明要做什么，例如：${mark}task 总结今天的新闻`,
    );
  const { profile } = chat;
  const title = titleOf(text);
  const wanted = { title, body: title === text ? '' : text, assignee: profile, idempotencyKey: key };
  const { workspace: _kind, attachments: _files, ...fields } = boardApi['task.create'].params.parse(wanted);
  if (cardWithKey(host.board, fields.board, key)) return;
  const { session } = enterSession(host, chat, user, text);
  host.db.transaction(() => {
    // Made in the agent's name, like any task from one of its chats, which is how the report finds its way back.
    const id = createCard(host.board, { ...fields, ...defaultWorkspace(host.profiles, profile) }, profile);
    reportInto(host.board, id, session);
    tell(host, chat, {
      en: `Task \`${id}\` is on the board. You will hear of it here.`,
      zh: `任务 \`${id}\` 已放上看板，结果会发回这里。`,
    });
  });
}

function help({ host, chat }: Order): void {
  const list = (language: keyof Phrase): string =>
    HELP.map(([command, does]) => `\n- \`${commandMark(chat.platform)}${command}\` ${does[language]}`).join(
      '',
    );
  tell(host, chat, {
    en: `Write to talk, or use:${list('en')}`,
    zh: `直接发消息即可对话，也可以使用：${list('zh')}`,
  });
}

const COMMANDS: Record<string, (order: Order) => void | Promise<void>> = {
  help,
  // What Telegram sends when a chat is first opened.
  start: help,
  status,
  task,
  async new(order) {
    await halt(order);
    leaveSession(order.host.db, order.chat);
    tell(order.host, order.chat, { en: 'This is a new conversation.', zh: '已开始新对话。' });
  },
  async stop(order) {
    const stopped = await halt(order);
    tell(
      order.host,
      order.chat,
      stopped
        ? { en: 'Stopped.', zh: '已停止。' }
        : { en: 'Nothing is running.', zh: '没有正在进行的回复。' },
    );
  },
  answer({ host, chat, text }) {
    const [, id = '', words = ''] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
    return answerItem(host, chat, id, words);
  },
};

/** Either mark works everywhere. Any other word after one is just talk. */
export function commandIn(
  said: string,
): { run(order: Order): void | Promise<void>; text: string } | undefined {
  const [, word = '', text = ''] = /^[/!](\w+)(?:\s+(.*))?$/s.exec(said) ?? [];
  const run = Object.hasOwn(COMMANDS, word.toLowerCase()) ? COMMANDS[word.toLowerCase()] : undefined;
  return run && { run, text };
}
