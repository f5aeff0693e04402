import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { newChat } from '../chat/place.ts';
import { useHostQuery } from '../host.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { formatList } from '../ui/format.ts';
import { t } from './strings.ts';

/** A chat keeps the persona, memory and skills that it began with. This says when they have changed since. */
export function FreshChatOffer({ profile, session }: { profile: string; session: string }): ReactNode {
  const { data: changed = [] } = useHostQuery('session.outdated', { profile, session }, ['profiles.changed']);
  const [dismissed, setDismissed] = useState('');
  const offer = [session, ...changed].join();
  if (changed.length === 0 || dismissed === offer) return null;
  const parts = formatList(changed.map((part) => t(`${part}Part`)));
  return (
    <div role="status" className="flex items-center gap-2 rounded-lg bg-accent-soft py-1.5 pr-1.5 pl-3">
      <p className="flex-1">{t('changed', { parts })}</p>
      <Button onClick={() => newChat(profile)}>{t('fresh')}</Button>
      <IconButton icon={X} label={t('dismiss')} onClick={() => setDismissed(offer)} />
    </div>
  );
}
