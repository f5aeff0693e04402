import { requireRuntime } from '#host/runs/runtime.ts';
import { conversationAt } from '#host/state/context.ts';
import { closeItem, openItemIn } from '#host/state/inbox/items.ts';
import { readProject } from '#host/state/projects/projects.ts';
import { abandonCalls } from '#host/state/sessions/calls.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { appendUser } from '#host/state/sessions/messages.ts';
import { deliveredTo, enqueue, markDelivered } from '#host/state/sessions/queue.ts';
import {
  conversationIn,
  createSession,
  readSession,
  readValue,
  storeValue,
  updateSession,
} from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { requirePresent } from '#host/workspaces/missing-project.ts';
import { chatTarget, placeOf, switchChat } from '#host/workspaces/targets/chat-target.ts';
import { filesAt } from '#host/workspaces/targets/target.ts';
import { isForAgent } from '#shared/mentions.ts';
import { Refusal } from '#shared/refusal.ts';
import type { UserContent } from '#shared/session.ts';
import { titleOf } from '#shared/text.ts';
import { takeBack } from './take-back.ts';
import { startTurn } from './turns.ts';

export function chatIn(host: WorkContext, profile: string, session: string): Conversation {
  const conversation = conversationAt(host, { profile, session });
  const { task, source } = readSession(conversation);
  if (source === 'subagent') {
    throw new Refusal(
      `Session ${session} is a subagent's. Speak to the chat or task that launched it.`,
      `对话 ${session} 属于子智能体。请与启动它的聊天或任务沟通。`,
    );
  }
  if (task === null) return conversation;
  throw new Refusal(
    `Session ${session} belongs to task ${task}. Comment on the task, or ask it once it is finished.`,
    `对话 ${session} 属于任务 ${task}。请在该任务下评论来与智能体沟通。`,
  );
}

function store(host: WorkContext, conversation: Conversation, content: UserContent): void {
  const question = openItemIn(host.board, conversation);
  const isIdle = readSession(conversation).state === 'idle';
  if (!isForAgent(content, conversation.profile)) {
    (isIdle ? appendUser : enqueue)(conversation, content);
    updateSession(conversation, { error: null });
  } else if (question?.kind === 'question' && content.origin === 'person') {
    closeItem(host.board, question.id, content.text);
    // An answer is only words, so its images follow as a message.
    if (content.images?.length) enqueue(conversation, content);
  } else if (isIdle) {
    abandonCalls(conversation);
    appendUser(conversation, content);
    updateSession(conversation, { state: 'running', error: null });
  } else {
    enqueue(conversation, content);
  }
}

/** Only before the chat's first run, which fixes what its agent is told of its folder. */
export function enterProject(host: WorkContext, conversation: Conversation, name: string): void {
  const { profile } = conversation;
  requirePresent(readProject(host.board, name));
  if (readValue(conversation, 'project') === name) return;
  if (readValue(conversation, 'prefix')) {
    throw new Refusal(
      `That chat did not begin in ${name}. Start a new chat there.`,
      `该对话不是在 ${name} 中开始的。请在该项目中新建对话。`,
    );
  }
  if (filesAt(chatTarget(host.profiles, profile, placeOf(conversation))) === 'remote') {
    throw new Refusal(
      `${profile} works on another machine, and the project ${name} is on this one. Chat with another agent, or in no project.`,
      `${profile} 在另一台机器上工作，而项目 ${name} 在本机。请另选智能体，或不选项目。`,
    );
  }
  storeValue(conversation, 'project', name);
  updateSession(conversation, {});
}

/** Gives a chat a message, once for each `key`, and has the agent answer it. */
export function sendToChat(
  host: WorkContext,
  to: {
    profile: string;
    session?: string;
    model?: string;
    place?: string;
    project?: string;
    replaces?: number;
  },
  content: UserContent,
  key: string,
): Conversation {
  const history = host.sessions.of(to.profile);
  const [delivered] = deliveredTo(history, key);
  if (delivered) return conversationIn(history, delivered);

  const known = to.session === undefined ? undefined : chatIn(host, to.profile, to.session);
  // Refuses before anything is stored when the agent cannot run.
  const answers = isForAgent(content, to.profile);
  if (answers) requireRuntime(host, to.profile);
  const title = titleOf(history.mask(content.text) || 'Image');
  const conversation = history.db.transaction(() => {
    const target =
      known ??
      createSession(history, {
        title,
        source: 'chat',
        task: null,
      });
    if (!known && to.model) updateSession(target, { model: to.model });
    if (!known && to.place) switchChat(target, { person: to.place });
    if (to.project !== undefined) enterProject(host, target, to.project);
    if (to.replaces !== undefined) takeBack(host, target, to.replaces, title);
    markDelivered(target, key);
    store(host, target, content);
    return target;
  });
  if (answers) host.db.afterCommit(() => void startTurn(host, conversation));
  return conversation;
}
