// What a person can type in a chat app, besides talking.
import { once } from '#host/base/storage/idempotency.ts';
import { openTasksOf, openTasksOfTeam } from '#host/state/board/lists.ts';
import { STATUS_ZH } from '#host/state/board/moves.ts';
import { type Chat, leaveSession } from '#host/state/channels/bindings.ts';
import { inboxChat } from '#host/state/channels/inbox-chat.ts';
import { isPaused } from '#host/state/databases/board.ts';
import { openItems } from '#host/state/inbox/items.ts';
import { listProjects } from '#host/state/projects/projects.ts';
import { readSession } from '#host/state/sessions/sessions.ts';
import { commandMark } from '#shared/gateway.ts';
import { type Phrase, Refusal, refusalOf } from '#shared/refusal.ts';
import { paragraphs, titleOf } from '#shared/text.ts';
import type { GatewayContext } from '../gateway.ts';
import { literal } from './literal.ts';
import { answerItem, comesFrom, offerItem, ownsInbox } from './offers.ts';
import { tell } from './outbox.ts';
import { currentSession, enterSession } from './session.ts';

const MOST_LISTED = 10;

interface CommandInput {
  host: GatewayContext;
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
  [
    'goal',
    {
      en: 'gives the rest of the message to the team as a goal, whose plan comes here',
      zh: '把后面的内容作为目标交给团队，计划会发到这里',
    },
  ],
];

const NOT_THE_INBOX = {
  en: 'This chat does not have the team’s Inbox. Switch that on for your direct chat, on Troupe’s Channels page.',
  zh: '这个聊天没有接收团队的收件箱。请在 Troupe 的“渠道”页面为你的私聊开启。',
};

const STATES = {
  idle: { en: 'is ready.', zh: '空闲。' },
  running: { en: 'is answering.', zh: '正在回复。' },
  waiting: { en: 'is waiting for you.', zh: '正在等你。' },
};

const PAUSED = { en: 'The team is paused.', zh: '团队已暂停。' };

const IDS = [
  ['guild', { en: 'Server id', zh: '服务器 ID' }],
  ['chat', { en: 'Chat id', zh: '聊天 ID' }],
  ['thread', { en: 'Thread id', zh: '话题 ID' }],
] as const;

/** What a route for this chat would name. */
const idsOf = (chat: Chat, language: keyof Phrase): string =>
  IDS.flatMap(([part, label]) => (chat[part] ? `${label[language]} \`${chat[part]}\`` : [])).join(' · ');

/** Resolves to whether there was anything to stop. */
async function halt({ host, chat }: CommandInput): Promise<boolean> {
  const conversation = currentSession(host, chat);
  if (!conversation || readSession(conversation).state === 'idle') return false;
  await host.call('chat.stop', { profile: chat.profile, session: conversation.session });
  return true;
}

/** For the owner of the team's Inbox it covers the team, and for anybody else the chat's agent. */
function status({ host, chat, user }: CommandInput): void {
  const { profile } = chat;
  const isTeams = ownsInbox(host, { ...chat, user });
  const hasOwner = inboxChat(host.db) !== undefined;
  const conversation = currentSession(host, chat);
  const state = STATES[conversation ? readSession(conversation).state : 'idle'];
  const tasks = isTeams ? openTasksOfTeam(host.board) : openTasksOf(host.board, profile);
  const waiting = openItems(host.board).filter(
    (item) => isTeams || comesFrom(host, chat, item) || (!hasOwner && item.profile === profile),
  );
  const totals = {
    en: `${isTeams ? 'The team’s' : 'Its'} open tasks: ${tasks.length}. Waiting for you: ${waiting.length}.`,
    zh: `${isTeams ? '团队' : '它'}未完成的任务：${tasks.length} 个。等你处理：${waiting.length} 项。`,
  };
  const report = (language: keyof Phrase): string =>
    paragraphs(
      `${profile} ${state[language]}\n${totals[language]}`,
      isPaused(host.board) && PAUSED[language],
      tasks
        .slice(0, MOST_LISTED)
        .map(({ title, agent, status: now }) => {
          const where = [language === 'zh' ? STATUS_ZH[now] : now, isTeams && agent].filter(Boolean);
          return `- ${literal(`${title} (${where.join(', ')})`)}`;
        })
        .join('\n'),
      !hasOwner && NOT_THE_INBOX[language],
      idsOf(chat, language),
    );
  tell(host, chat, { en: report('en'), zh: report('zh') });
  for (const item of waiting.slice(0, MOST_LISTED)) offerItem(host, chat, item);
}

async function task({ host, chat, user, key, text }: CommandInput): Promise<void> {
  const mark = commandMark(chat.platform);
  if (!text)
    throw new Refusal(
      `Say what to do, as in: ${mark}task Summarise the news`,
      `请写明要做什么，例如：${mark}task 总结今天的新闻`,
    );
  const { profile } = chat;
  const title = titleOf(text);
  const { session } = enterSession(host, chat, user, text);
  const wanted = { title, body: title === text ? '' : text, assignee: profile, chat: { profile, session } };
  const { id } = await host.call('task.create', { ...wanted, idempotencyKey: key });
  await once(host.db, `${key}:told`, () =>
    tell(host, chat, {
      en: `Task \`${id}\` is on the board. You will hear of it here.`,
      zh: `任务 \`${id}\` 已放上看板，结果会发回这里。`,
    }),
  );
}

async function goal({ host, chat, user, key, text }: CommandInput): Promise<void> {
  if (!ownsInbox(host, { ...chat, user })) throw refusalOf(NOT_THE_INBOX);
  const mark = commandMark(chat.platform);
  if (!text)
    throw new Refusal(
      `Say what the team is to achieve, as in: ${mark}goal Compare three CRMs for us`,
      `请写明团队要达成什么，例如：${mark}goal 为我们比较三款 CRM`,
    );
  const projects = listProjects(host.board).map(({ name }) => name);
  const project = projects.find((name) => text.startsWith(`${name}:`) || text.startsWith(`${name}：`));
  const wanted = { text: project ? text.slice(project.length + 1) : text, project };
  const lead = literal((await host.call('goal.create', wanted, `${key}:goal`)).task.assignee ?? '');
  const where = literal(project ?? '');
  await once(host.db, `${key}:told`, () =>
    tell(host, chat, {
      en: `${lead} is drafting a plan${where && ` in ${where}`}. It comes here for you to start.`,
      zh: `${lead} 正在${where && `为 ${where} `}拟定计划，拟好后会发到这里等你开始。`,
    }),
  );
}

function help({ host, chat }: CommandInput): void {
  const list = (language: keyof Phrase): string =>
    HELP.map(([command, does]) => `\n- \`${commandMark(chat.platform)}${command}\` ${does[language]}`).join(
      '',
    );
  tell(host, chat, {
    en: `Write to talk, or use:${list('en')}`,
    zh: `直接发消息即可对话，也可以使用：${list('zh')}`,
  });
}

const COMMANDS: Record<string, (input: CommandInput) => void | Promise<void>> = {
  help,
  // What Telegram sends when a chat is first opened.
  start: help,
  status,
  task,
  goal,
  async new(input) {
    await halt(input);
    leaveSession(input.host.db, input.chat);
    tell(input.host, input.chat, { en: 'This is a new conversation.', zh: '已开始新对话。' });
  },
  async stop(input) {
    const stopped = await halt(input);
    tell(
      input.host,
      input.chat,
      stopped
        ? { en: 'Stopped.', zh: '已停止。' }
        : { en: 'Nothing is running.', zh: '没有正在进行的回复。' },
    );
  },
  answer({ host, chat, user, text }) {
    const [, id = '', words = ''] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
    return answerItem(host, { ...chat, user }, id, words);
  },
};

/** Either mark works everywhere. Any other word after one is just talk. */
export function commandIn(
  said: string,
): { name: string; run(input: CommandInput): void | Promise<void>; text: string } | undefined {
  const [, word = '', text = ''] = /^[/!](\w+)(?:\s+(.*))?$/s.exec(said) ?? [];
  const name = word.toLowerCase();
  const run = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  return run && { name, run, text };
}
