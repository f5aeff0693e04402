import type { Session } from '#shared/session.ts';
import { host } from '../host.ts';
import { addressOf, canCompact, exportChat, renameChat } from './actions.ts';
import { makeTask } from './make-task.ts';
import { chooseModel, showModelPicker } from './ModelPicker.tsx';
import { type Chat, newChat } from './place.ts';
import { sendInNewChat } from './send.ts';
import type { t } from './strings.ts';

export interface SlashCommand {
  name: string;
  about: Parameters<typeof t>[0];
  /** How many of the words after its name it takes, if not all. The others stay in the composer. */
  words?: 0 | 1;
  /** What it would do to this chat, given the words after its name; nothing when it cannot be used now. */
  on(chat: Chat): ((rest: string) => unknown) | undefined;
}

const when =
  (states: Session['state'][], run: (session: Session, rest: string) => unknown): SlashCommand['on'] =>
  ({ transcript }) =>
    transcript && states.includes(transcript.session.state)
      ? (rest) => run(transcript.session, rest)
      : undefined;

const IDLE: Session['state'][] = ['idle'];
const BUSY: Session['state'][] = ['running', 'waiting'];
const BEGUN = [...IDLE, ...BUSY];

const COMMANDS: SlashCommand[] = [
  {
    name: 'new',
    about: 'newChat',
    on: (chat) => (text) => (text ? sendInNewChat(chat, text) : newChat(chat.profile)),
  },
  {
    name: 'stop',
    about: 'stop',
    words: 0,
    on: when(BUSY, (session) => host.call('chat.stop', addressOf(session))),
  },
  {
    name: 'retry',
    about: 'retry',
    on: when(IDLE, (session, note) => host.call('chat.retry', { ...addressOf(session), note })),
  },
  {
    name: 'compact',
    about: 'compact',
    words: 0,
    on: (chat) =>
      canCompact(chat)
        ? when(IDLE, (session) => host.call('chat.compact', addressOf(session)))(chat)
        : undefined,
  },
  {
    name: 'model',
    about: 'chooseModel',
    words: 1,
    on: (chat) => (model) => (model ? chooseModel(chat, model) : showModelPicker()),
  },
  {
    name: 'task',
    about: 'makeTask',
    on: when(BEGUN, (session, title) => makeTask(session, { title })),
  },
  {
    name: 'title',
    about: 'rename',
    on: when(BEGUN, (session, title) =>
      title ? host.call('session.rename', { ...addressOf(session), title }) : renameChat(session),
    ),
  },
  {
    name: 'export',
    about: 'markdown',
    words: 0,
    on: when(BEGUN, (session) => exportChat(session, 'markdown')),
  },
];

/** The usable commands whose name is being typed. */
export const suggestCommands = (chat: Chat, text: string): SlashCommand[] =>
  text.startsWith('/') ? COMMANDS.filter((each) => each.name.startsWith(text.slice(1)) && each.on(chat)) : [];

/** Any other text that begins with a slash, such as a path, is a message. */
export function commandIn(text: string): { command: SlashCommand; taken: string; left: string } | undefined {
  const [, name, rest = ''] = /^\/(\w+)(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
  const command = COMMANDS.find((each) => each.name === name);
  if (!command) return undefined;
  const taken = command.words === undefined ? rest : rest.split(/\s/, command.words).join('');
  return { command, taken, left: rest.slice(taken.length).trimStart() };
}
