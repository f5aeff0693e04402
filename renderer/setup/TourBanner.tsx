import { Drama } from 'lucide-react';
import type { ReactNode } from 'react';
import { desktop } from '../desktop.ts';
import { attempt } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { t } from './strings.ts';

export function TourBanner(): ReactNode {
  return (
    <aside className="flex shrink-0 items-center gap-2 border-b bg-accent-soft px-4 py-1">
      <Drama className="text-accent" />
      <p className="flex-1">{t('tourBanner')}</p>
      <Button onClick={() => attempt(desktop.call('app.open', { home: 'own' }))}>{t('leaveTour')}</Button>
    </aside>
  );
}
