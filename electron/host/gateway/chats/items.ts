// Inbox items in a chat app: those of a chat's sessions and of the tasks that came from them, with buttons.
import { type Approval, RISKS, visible } from '#shared/approvals.ts';
import { parseAmount } from '#shared/budget.ts';
import { commandMark } from '#shared/gateway.ts';
import { type InboxItem, type InboxKind, wordsOf } from '#shared/inbox.ts';
import { type Phrase, Refusal, verbatim } from '#shared/refusal.ts';
import { clipped, paragraphs } from '#shared/text.ts';
import { approvalHandlers } from '../../approvals/handlers.ts';
import { readCard } from '../../board/cards.ts';
import type { Host } from '../../host.ts';
import { inboxHandlers as inbox } from '../../inbox/handlers.ts';
import { openItems } from '../../inbox/items.ts';
import { originOf } from '../../lead/allowance.ts';
import { hasReceipt, once } from '../../storage/receipts.ts';
import type { Press } from '../bots/adapter.ts';
import { botKey } from '../bots/bot.ts';
import { type Address, requireReachable } from '../routing.ts';
import { type Binding, bindingOf } from './bindings.ts';
import { inOwnWords, post, tell } from './outbox.ts';

/** Within every platform's limits. The message has the whole of each choice. */
const LONGEST_LABEL = 60;
const MOST_BUTTONS = 20;

interface Option {
  label: Phrase;
  take(host: Host, id: string): unknown;
}

const APPROVE: Option = {
  label: { en: 'Approve', zh: '批准' },
  take: (host, id) => inbox['inbox.approve'](host, { id }, ''),
};

const DENY: Option = {
  label: { en: 'Deny', zh: '拒绝' },
  take: (host, id) => approvalHandlers['inbox.deny'](host, { id }, ''),
};

const DECISIONS: Partial<Record<InboxKind, Option[]>> = { approval: [APPROVE, DENY], review: [APPROVE] };

/** How to say more than a button can. */
const IN_WORDS: Partial<Record<InboxKind, Phrase>> = {
  question: { en: 'your answer', zh: '你的回答' },
  failure: { en: 'what to try next', zh: '接下来怎么做' },
  review: { en: 'what to change', zh: '需要修改什么' },
  budget: { en: 'amount to add', zh: '追加的额度' },
};

const optionsOf = ({ kind, choices }: InboxItem): Option[] =>
  DECISIONS[kind] ??
  choices.slice(0, MOST_BUTTONS).map((text) => ({
    label: verbatim(text),
    take: (host, id) => inbox['inbox.answer'](host, { id, text }, ''),
  }));

const offerKey = (to: Address, id: string): string => `offered:${botKey(to)}:${id}`;

/** In full, and as code that nothing in it can close, so that what is approved is what was shown. */
function describeApproval(host: Host, { risks, command, paths = [], directory, backend }: Approval): string {
  const asCode = (text: string): string =>
    `\`\`\`\n${visible(text).replaceAll(/`(?=`)/g, '`\u200B')}\n\`\`\``;
  const where = [backend, directory, ...paths.filter((path) => !command.includes(path))].filter(Boolean);
  return paragraphs(
    risks.map((risk) => `**${inOwnWords(host, RISKS[risk])}**`).join(' · '),
    asCode(command),
    where.length > 0 && `${inOwnWords(host, { en: 'Where:', zh: '位置：' })}\n${asCode(where.join('\n'))}`,
  );
}

function describe(host: Host, { platform }: Address, item: InboxItem): string {
  const { id, kind, task, choices, detail } = item;
  const words = IN_WORDS[kind];
  // In its own chat, the next message answers a question.
  const needsCommand = words && (task !== null || kind !== 'question');
  return paragraphs(
    task && `**${task}**: ${readCard(host.board, task).title}`,
    detail.approval ? describeApproval(host, detail.approval) : inOwnWords(host, wordsOf(item)),
    choices.map((choice) => `- ${choice}`).join('\n'),
    needsCommand && `\`${commandMark(platform)}answer ${id}\` ${inOwnWords(host, words)}`,
  );
}

export function offerItem(host: Host, to: Address, item: InboxItem): void {
  const buttons = optionsOf(item).map(({ label }, index) => ({
    label: clipped(inOwnWords(host, label), LONGEST_LABEL).trim() || '…',
    value: `${item.id}:${index}`,
  }));
  host.db.transaction(() => {
    void once(host.db, offerKey(to, item.id), () => null);
    post(host, to, { text: describe(host, to, item), buttons });
  });
}

function chatOf({ db, board }: Host, { task, profile, session }: InboxItem): Binding | undefined {
  const at = task
    ? db.get<{ profile: string; session: string }>(
        'SELECT created_by AS profile, chat AS session FROM lineage JOIN tasks ON id = task WHERE origin = ? AND chat IS NOT NULL',
        originOf(board, task),
      )
    : profile && session && { profile, session };
  return at ? bindingOf(db, at) : undefined;
}

export function offerItems(host: Host): void {
  for (const item of openItems(host.board)) {
    const chat = chatOf(host, item);
    if (chat && !hasReceipt(host.db, offerKey(chat, item.id))) offerItem(host, chat, item);
  }
}

/** A bot's people decide only what that bot has put to them. */
function requireOffered(host: Host, from: Address, id: string): InboxItem {
  const item = openItems(host.board).find((each) => each.id === id);
  if (item && hasReceipt(host.db, offerKey(from, id))) {
    if (item.profile) requireReachable(host.profiles, item.profile);
    return item;
  }
  const mark = commandMark(from.platform);
  throw new Refusal(
    `That no longer waits for you. ${mark}status shows what does.`,
    `这件事已不再等你处理。${mark}status 可查看仍在等待的事。`,
  );
}

export function pressButton(host: Host, from: Address, press: Press): void {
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

export function answerItem(host: Host, from: Address, id: string, text: string): void {
  const { kind, detail } = requireOffered(host, from, id);
  const amount = kind === 'budget' ? parseAmount(text, detail.cap?.unit) : undefined;
  if (!text || (kind === 'budget' && !amount)) {
    const { en, zh } = IN_WORDS[kind] ?? { en: 'your answer', zh: '你的回答' };
    const command = `${commandMark(from.platform)}answer ${id}`;
    throw new Refusal(`Write: ${command} ${en}`, `请这样写：${command} ${zh}`);
  }
  host.db.transaction(() => {
    tell(host, from, { en: '✓ Passed on', zh: '✓ 已转达' });
    void (amount
      ? inbox['inbox.topUp'](host, { id, amount }, '')
      : inbox['inbox.answer'](host, { id, text }, ''));
  });
}
