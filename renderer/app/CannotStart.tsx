import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StartFailure } from '#shared/desktop.ts';
import { desktop, useDesktop } from '../desktop.ts';
import { attempt } from '../host.ts';
import { say } from '../i18n.ts';
import { reveal } from '../paths.ts';
import { RestoreButton } from '../settings/RestoreButton.tsx';
import { t as settings } from '../settings/strings.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/States.tsx';
import { t } from './strings.ts';

export function CannotStart({ failure }: { failure: StartFailure }): ReactNode {
  const { damaged } = failure;
  const home = useDesktop((state) => state.home);
  return (
    <main className="flex flex-1">
      <Empty icon={CircleAlert} title={t('cannotStart')} hint={say(failure)}>
        {damaged && <RestoreButton />}
        <Button
          variant={damaged ? 'plain' : 'primary'}
          onClick={() => attempt(desktop.call('app.open', { home: 'own' }))}
        >
          {t('retry')}
        </Button>
        <Button onClick={() => reveal(home)}>{t('showHome')}</Button>
        <Button onClick={() => attempt(desktop.call('app.quit', {}))}>{t('quit')}</Button>
        {damaged && <p className="mt-2 text-xs text-dim">{settings('restoreHint')}</p>}
      </Empty>
    </main>
  );
}
