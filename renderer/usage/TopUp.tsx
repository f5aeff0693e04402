import { type ReactNode, useState } from 'react';
import { parseAmount, usualTopUp } from '#shared/budget.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { perform } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Input } from '../ui/Input.tsx';
import { t } from './strings.ts';
import { amountText } from './words.ts';

export function TopUp({ item: { id, detail } }: { item: InboxItem<'budget'> }): ReactNode {
  const [typed, setTyped] = useState('');

  const { unit } = detail.cap;
  const usual = usualTopUp(detail.cap);
  const other = parseAmount(typed, unit);
  const isUnread = typed.trim() !== '' && !other;
  const add = (amount?: number): void => void (amount && perform('inbox.topUp', { id, amount }));
  return (
    <div className="flex flex-wrap gap-2">
      <Button variant="primary" className="h-8!" onClick={() => add(usual)}>
        {t('topUpBy', { amount: amountText(unit, usual) })}
      </Button>
      <Input
        aria-label={t(`other_${unit}`)}
        placeholder={t(`other_${unit}`)}
        aria-invalid={isUnread}
        className="flex-1 basis-24"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onEnter={() => add(other)}
      />
      <Button className="h-8!" disabled={!other} onClick={() => add(other)}>
        {t('topUp')}
      </Button>
      {isUnread && <p className="w-full text-xs text-danger">{t(`example_${unit}`)}</p>}
    </div>
  );
}
