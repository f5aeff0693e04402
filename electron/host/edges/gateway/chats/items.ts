// How an Inbox item reads in a chat app, and what its buttons do.
import { readTask } from '#host/state/board/tasks.ts';
import type { Address } from '#host/state/channels/bindings.ts';
import type { ItemKind, OpenItem } from '#host/state/inbox/items.ts';
import { hasSession, readSession } from '#host/state/sessions/sessions.ts';
import { ALLOW_PATHS, type Approval, describeNeed, RISKS, sandboxSide } from '#shared/approvals.ts';
import { formatAmount, usualTopUp } from '#shared/budget.ts';
import { commandMark } from '#shared/gateway.ts';
import { choiceWords, wordsOf } from '#shared/inbox.ts';
import type { Phrase } from '#shared/refusal.ts';
import { clipped, paragraphs } from '#shared/text.ts';
import type { Button } from '../bots/adapter.ts';
import type { GatewayContext } from '../gateway.ts';
import { asCode, literal } from './literal.ts';
import { inChatLanguage } from './outbox.ts';

/** Within every platform's limits. The message has the whole of each choice. */
const LONGEST_LABEL = 60;
const MOST_BUTTONS = 20;
/** Of a failed command's output, whose end says the most. */
const OUTPUT_SHOWN = 1000;

interface Option {
  label: Phrase;
  take(host: GatewayContext, id: string): unknown;
}

const APPROVE: Option = {
  label: { en: 'Approve', zh: '批准' },
  take: (host, id) => host.call('inbox.approve', { id }),
};

const DENY: Option = {
  label: { en: 'Deny', zh: '拒绝' },
  take: (host, id) => host.call('inbox.deny', { id }),
};

const DISCARD: Option = { ...DENY, label: { en: 'Discard', zh: '丢弃' } };

const APPROVE_PATHS: Option = {
  label: ALLOW_PATHS,
  take: (host, id) => host.call('inbox.approve', { id, paths: true }),
};

const TRY_AGAIN = { en: 'Try again', zh: '重试' };

/** The buttons of each kind. With none, the agent's suggested answers are the buttons. */
const DECISIONS: Record<ItemKind, Option[] | null> = {
  approval: [APPROVE, DENY],
  review: [APPROVE],
  plan: [{ ...APPROVE, label: { en: 'Start', zh: '开始' } }],
  merge: [{ ...APPROVE, label: { en: 'Merge', zh: '合并' } }, DISCARD],
  proposal: [APPROVE, DENY],
  question: null,
  failure: null,
  budget: null,
};

/** How to say more than a button can. */
const IN_WORDS: Record<ItemKind, Phrase | null> = {
  approval: { en: 'why you refuse', zh: '拒绝的理由' },
  proposal: { en: 'your own wording', zh: '你的措辞' },
  plan: { en: 'what to change', zh: '需要修改什么' },
  question: { en: 'your answer', zh: '你的回答' },
  failure: { en: 'what to try next', zh: '接下来怎么做' },
  review: { en: 'what to change', zh: '需要修改什么' },
  merge: { en: 'what to change', zh: '需要修改什么' },
  budget: { en: 'the amount to add', zh: '追加的额度' },
};

function topUpBy(cap: OpenItem<'budget'>['detail']['cap']): Option {
  const { unit } = cap;
  const amount = usualTopUp(cap);
  const shown = `${formatAmount(unit, amount)}${unit === 'tokens' ? ' tokens' : ''}`;
  return {
    label: { en: `Add ${shown}`, zh: `追加 ${shown}` },
    take: (host, id) => host.call('inbox.topUp', { id, amount }),
  };
}

const retry = (task: string | null): Option => ({
  label: TRY_AGAIN,
  take: (host, id) =>
    task ? host.call('task.unblock', { id: task }) : host.call('inbox.answer', { id, text: 'now' }),
});

export const inWordsOf = ({ kind, detail }: OpenItem): Phrase | null =>
  kind === 'merge' && detail.step === 'held' ? null : IN_WORDS[kind];

export function optionsOf({ kind, task, choices, detail }: OpenItem): Option[] {
  if (kind === 'approval' && detail.approval.needs) return [APPROVE, DENY, APPROVE_PATHS];
  if (kind === 'merge' && detail.step === 'held') return [{ ...APPROVE, label: TRY_AGAIN }];
  if (kind === 'merge' && detail.step === 'returned') return [{ ...APPROVE, label: TRY_AGAIN }, DISCARD];
  if (kind === 'budget' && detail.cap.limit > 0) return [topUpBy(detail.cap)];
  if (kind === 'failure' && choices.length === 0) return [retry(task)];
  return (
    DECISIONS[kind] ??
    choices.slice(0, MOST_BUTTONS).map((text) => ({
      label: choiceWords(detail, text),
      take: (host, id) => host.call('inbox.answer', { id, text }),
    }))
  );
}

export const buttonsOf = (host: GatewayContext, item: OpenItem): Button[] =>
  optionsOf(item).map(({ label }, index) => ({
    label: clipped(inChatLanguage(host, label), LONGEST_LABEL).trim() || '…',
    value: `${item.id}:${index}`,
  }));

/** In full, and as code, so that what is approved is what was shown. */
function describeApproval(host: GatewayContext, approval: Approval): string {
  const { risks, command, paths = [], directory, backend, reason, needs = [] } = approval;
  const side = sandboxSide(approval);
  const where = [backend, directory, ...paths.filter((path) => !command.includes(path))].filter(Boolean);
  const block = (heading: Phrase, lines: (string | undefined)[]): string | false =>
    lines.some(Boolean) && `${inChatLanguage(host, heading)}\n${asCode(lines.join('\n'))}`;
  return paragraphs(
    risks.map((risk) => `**${inChatLanguage(host, RISKS[risk])}**`).join(' · '),
    asCode(command),
    side && inChatLanguage(host, { en: `Runs: ${side.en}`, zh: `运行方式：${side.zh}` }),
    block({ en: 'Where:', zh: '位置：' }, where),
    block({ en: 'The agent’s reason:', zh: '智能体的理由：' }, [reason]),
    block(
      { en: 'It can stay inside if it may:', zh: '若允许以下路径，它可留在沙盒内：' },
      needs.map((need) => inChatLanguage(host, describeNeed(need))),
    ),
  );
}

const HEADINGS: Partial<Record<ItemKind, Phrase>> = {
  question: { en: 'Question', zh: '提问' },
  review: { en: 'Ready for your review', zh: '等待你审核' },
  plan: { en: 'A plan to look over', zh: '计划待确认' },
  merge: { en: 'Not merged yet', zh: '尚未合并' },
  budget: { en: 'Out of budget', zh: '预算已用完' },
  failure: { en: 'Failed', zh: '失败' },
};

const SIGN_IN = {
  en: 'Do that at your computer, in Troupe’s Inbox.',
  zh: '请到电脑上，在 Troupe 的收件箱中登录。',
};

const NEEDS_YOU = { en: 'Needs you', zh: '需要你处理' };

/** Of the task or the conversation that an item comes from. */
function sourceOf(host: GatewayContext, { task, profile, session }: OpenItem): string | undefined {
  if (task) return readTask(host.board, task).title;
  if (!profile || !session || !host.profiles.has(profile) || host.released.has(profile)) return undefined;
  const history = host.sessions.of(profile);
  return hasSession(history, session) ? readSession({ ...history, session }).title : undefined;
}

function howToAnswer({ platform, thread }: Address, id: string, { en, zh }: Phrase): Phrase {
  const command = `\`${commandMark(platform)}answer ${id}\``;
  // Slack's only reply is a thread, and threads do not nest.
  if (platform === 'slack' && thread)
    return { en: `Write ${command} with ${en}.`, zh: `请发送 ${command}，写上${zh}。` };
  const reply =
    platform === 'slack'
      ? { en: 'in this message’s thread', zh: '在消息列中回复' }
      : { en: 'to this message', zh: '回复这条消息' };
  return {
    en: `Reply ${reply.en}, or write ${command}, with ${en}.`,
    zh: `${reply.zh}或发送 ${command}，写上${zh}。`,
  };
}

/** `isAtHome` is for an item of the conversation that the chat is having, where all know who asks and why. */
export function describeItem(host: GatewayContext, to: Address, item: OpenItem, isAtHome: boolean): string {
  const { id, kind, task, profile, choices, detail } = item;
  const say = (phrase: Phrase): string => inChatLanguage(host, phrase);
  const titleOf = (each: string): string => literal(readTask(host.board, each).title);
  const heading = [`**${say(HEADINGS[kind] ?? NEEDS_YOU)}**`, profile && literal(profile)]
    .filter(Boolean)
    .join(' · ');
  const others = kind === 'merge' ? detail.tasks.filter((each) => each !== task).map(titleOf) : [];
  // In its own conversation, the next message answers a question.
  const words = !(isAtHome && kind === 'question') && inWordsOf(item);
  return paragraphs(
    !isAtHome && `${heading}\n${literal(sourceOf(host, item) ?? '')}`.trim(),
    kind === 'approval' ? describeApproval(host, detail.approval) : say(wordsOf(item)),
    'signIn' in detail && say(SIGN_IN),
    'output' in detail && detail.output && asCode(detail.output.slice(-OUTPUT_SHOWN).toWellFormed()),
    [...others, ...choices.map((it) => say(choiceWords(detail, it)))].map((line) => `- ${line}`).join('\n'),
    words && say(howToAnswer(to, id, words)),
  );
}
