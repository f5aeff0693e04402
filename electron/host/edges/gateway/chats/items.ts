// Inbox items in a chat app: those of a chat's sessions and of the tasks that came from them, with buttons.
import { once, wasDone } from '#host/base/storage/idempotency.ts';
import { chatBehind } from '#host/state/board/lineage.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { type Address, type Binding, bindingOf } from '#host/state/channels/bindings.ts';
import { type ItemKind, type OpenItem, openItems } from '#host/state/inbox/items.ts';
import { ALLOW_PATHS, type Approval, describeNeed, RISKS, sandboxSide, visible } from '#shared/approvals.ts';
import { parseAmount } from '#shared/budget.ts';
import { commandMark } from '#shared/gateway.ts';
import { wordsOf } from '#shared/inbox.ts';
import { type Phrase, Refusal, verbatim } from '#shared/refusal.ts';
import { clipped, paragraphs } from '#shared/text.ts';
import type { Press } from '../bots/adapter.ts';
import { botKey } from '../bots/bot.ts';
import type { GatewayContext } from '../gateway.ts';
import { requireReachable } from '../routing.ts';
import { inChatLanguage, post, tell } from './outbox.ts';

/** Within every platform's limits. The message has the whole of each choice. */
const LONGEST_LABEL = 60;
const MOST_BUTTONS = 20;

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

const APPROVE_PATHS: Option = {
  label: ALLOW_PATHS,
  take: (host, id) => host.call('inbox.approve', { id, paths: true }),
};

/** The buttons of each kind. With none, the agent's suggested answers are the buttons. */
const DECISIONS: Record<ItemKind, Option[] | null> = {
  approval: [APPROVE, DENY],
  review: [APPROVE],
  plan: [APPROVE],
  merge: [
    { ...APPROVE, label: { en: 'Merge', zh: '合并' } },
    { ...DENY, label: { en: 'Discard', zh: '丢弃' } },
  ],
  proposal: [APPROVE, DENY],
  question: null,
  failure: null,
  budget: null,
};

/** How to say more than a button can. */
const IN_WORDS: Record<ItemKind, Phrase | null> = {
  approval: null,
  proposal: { en: 'your own wording', zh: '你的措辞' },
  plan: { en: 'what to change', zh: '需要修改什么' },
  question: { en: 'your answer', zh: '你的回答' },
  failure: { en: 'what to try next', zh: '接下来怎么做' },
  review: { en: 'what to change', zh: '需要修改什么' },
  merge: { en: 'what to change', zh: '需要修改什么' },
  budget: { en: 'amount to add', zh: '追加的额度' },
};

function optionsOf({ kind, choices, detail }: OpenItem): Option[] {
  if (kind === 'approval' && detail.approval.needs) return [APPROVE, DENY, APPROVE_PATHS];
  if (kind === 'merge' && detail.step === 'held')
    return [{ ...APPROVE, label: { en: 'Try again', zh: '重试' } }];
  return (
    DECISIONS[kind] ??
    choices.slice(0, MOST_BUTTONS).map((text) => ({
      label: verbatim(text),
      take: (host, id) => host.call('inbox.answer', { id, text }),
    }))
  );
}

const offerKey = (to: Address, id: string): string => `offered:${botKey(to)}:${id}`;

/** In full, and as code that nothing in it can close, so that what is approved is what was shown. */
function describeApproval(host: GatewayContext, approval: Approval): string {
  const { risks, command, paths = [], directory, backend, reason, needs = [] } = approval;
  const side = sandboxSide(approval);
  const asCode = (text: string): string =>
    `\`\`\`\n${visible(text).replaceAll(/`(?=`)/g, '`\u200B')}\n\`\`\``;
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

function describe(host: GatewayContext, { platform }: Address, item: OpenItem): string {
  const { id, kind, task, choices } = item;
  const words = IN_WORDS[kind];
  // In its own chat, the next message answers a question.
  const needsCommand = words && (task !== null || kind !== 'question');
  return paragraphs(
    task && `**${task}**: ${readTask(host.board, task).title}`,
    item.kind === 'approval'
      ? describeApproval(host, item.detail.approval)
      : inChatLanguage(host, wordsOf(item)),
    choices.map((choice) => `- ${choice}`).join('\n'),
    needsCommand && `\`${commandMark(platform)}answer ${id}\` ${inChatLanguage(host, words)}`,
  );
}

export function offerItem(host: GatewayContext, to: Address, item: OpenItem): void {
  const buttons = optionsOf(item).map(({ label }, index) => ({
    label: clipped(inChatLanguage(host, label), LONGEST_LABEL).trim() || '…',
    value: `${item.id}:${index}`,
  }));
  host.db.transaction(() => {
    void once(host.db, offerKey(to, item.id), () => null);
    post(host, to, { text: describe(host, to, item), buttons });
  });
}

function chatOf({ db, board }: GatewayContext, { task, profile, session }: OpenItem): Binding | undefined {
  const at = task ? chatBehind(board, task) : profile && session && { profile, session };
  return at ? bindingOf(db, at) : undefined;
}

export function offerItems(host: GatewayContext): void {
  for (const item of openItems(host.board)) {
    const chat = chatOf(host, item);
    if (chat && !wasDone(host.db, offerKey(chat, item.id))) offerItem(host, chat, item);
  }
}

/** A bot's people decide only what that bot has put to them. */
function requireOffered(host: GatewayContext, from: Address, id: string): OpenItem {
  const item = openItems(host.board).find((each) => each.id === id);
  if (item && wasDone(host.db, offerKey(from, id))) {
    if (item.profile) requireReachable(host.profiles, item.profile);
    return item;
  }
  const mark = commandMark(from.platform);
  throw new Refusal(
    `That no longer waits for you. ${mark}status shows what does.`,
    `这件事已不再等你处理。${mark}status 可查看仍在等待的事。`,
  );
}

export function pressButton(host: GatewayContext, from: Address, press: Press): void {
  const [id = '', index] = press.value.split(':');
  // Buttons that stay do no harm: a second press is told that it is too late.
  press.dropButtons().catch(() => {});
  const option = optionsOf(requireOffered(host, from, id))[Number(index)];
  if (!option) return;
  host.db.transaction(() => {
    tell(host, from, { en: `✓ ${option.label.en}`, zh: `✓ ${option.label.zh}` });
    option.take(host, id);
  });
}

export function answerItem(host: GatewayContext, from: Address, id: string, text: string): void {
  const item = requireOffered(host, from, id);
  const { kind } = item;
  const amount = kind === 'budget' ? parseAmount(text, item.detail.cap.unit) : undefined;
  if (!text || (kind === 'budget' && !amount)) {
    const { en, zh } = IN_WORDS[kind] ?? { en: 'your answer', zh: '你的回答' };
    const command = `${commandMark(from.platform)}answer ${id}`;
    throw new Refusal(`Write: ${command} ${en}`, `请这样写：${command} ${zh}`);
  }
  host.db.transaction(() => {
    tell(host, from, { en: '✓ Passed on', zh: '✓ 已转达' });
    void (amount ? host.call('inbox.topUp', { id, amount }) : host.call('inbox.answer', { id, text }));
  });
}
