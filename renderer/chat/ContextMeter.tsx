import { clsx } from 'clsx';
import { memo, type ReactNode } from 'react';
import type { Usage } from '#shared/model.ts';
import type { Message, Transcript } from '#shared/session.ts';
import { useHostQuery } from '../host.ts';
import { formatCost, formatCount } from '../ui/format.ts';
import { Tooltip } from '../ui/Tooltip.tsx';
import { addressOf } from './actions.ts';
import { t } from './strings.ts';

const NEARLY_FULL = 70;

const usageOf = (message: Message): Usage | [] =>
  (message.role === 'assistant' ? message.usage : message.compaction?.usage) ?? [];

/** The size of the context just after this message, where that is known. */
function tokensAfter(message: Message): number | undefined {
  if (message.role === 'user') return message.compaction?.contextTokens;
  const { usage } = message;
  return usage ? (usage.contextTokens ?? usage.inputTokens + usage.outputTokens) : undefined;
}

/** How full the model's context is, and what the chat has cost. An unknown price is left out, not shown as 0. */
export const ContextMeter = memo(
  ({ session, messages }: Pick<Transcript, 'session' | 'messages'>): ReactNode => {
    const { data: spent } = useHostQuery(
      'chat.spending',
      addressOf(session),
      (event) => event.type === 'activity.changed' && !event.activity?.task,
    );
    const cost = spent?.cost ?? 0;
    const used = messages.map(tokensAfter).findLast(Boolean) ?? 0;
    if (!used && !cost) return null;
    const window = messages.flatMap(usageOf).at(-1)?.contextWindow;
    const share = window ? Math.min(100, Math.ceil((100 * used) / window)) : 0;
    const tokens = formatCount(used);
    const isPriced = !spent?.unpricedCalls;

    const figures = [
      used > 0 && (window ? t('contextShare', { share }) : t('contextTokens', { tokens })),
      cost > 0 && `${formatCost(cost)}${isPriced ? '' : '+'}`,
    ];
    const detail = [
      window ? t('contextOf', { tokens, window: formatCount(window) }) : t('contextUnknown'),
      isPriced ? '' : t('costUnknown'),
    ];
    return (
      <Tooltip text={detail.join(' ')}>
        <span
          tabIndex={0}
          className={clsx(
            'px-1 text-xs whitespace-nowrap',
            share >= NEARLY_FULL ? 'text-attention' : 'text-dim',
          )}
        >
          {figures.filter(Boolean).join(' · ')}
        </span>
      </Tooltip>
    );
  },
);
