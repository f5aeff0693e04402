import type { ReactNode } from 'react';
import { useDesktop } from '../desktop.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Section.tsx';
import { prefer } from './prefer.ts';
import { t } from './strings.ts';

export function NotificationsNotice(): ReactNode {
  const isDue = useDesktop((state) => state.notificationsFail && state.preferences.notifications);
  return (
    isDue && (
      <div className="mx-auto w-full max-w-3xl px-5 pt-5">
        <Notice title={t('notificationsFail')} lines={[t('notificationsFailHint')]}>
          <Button onClick={() => prefer({ notifications: false })}>{t('notificationsOff')}</Button>
        </Notice>
      </div>
    )
  );
}
