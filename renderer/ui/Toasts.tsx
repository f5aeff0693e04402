import type { ReactNode } from 'react';
import { Toaster, type ToasterProps } from 'sonner';
import { t } from './strings.ts';

const BELOW_HEADER = { top: 56 };

/** Shows what is passed to sonner's `toast`. */
export function Toasts({ position }: Pick<ToasterProps, 'position'>): ReactNode {
  return (
    <Toaster
      position={position}
      offset={BELOW_HEADER}
      mobileOffset={BELOW_HEADER}
      duration={6000}
      closeButton
      containerAriaLabel={t('notifications')}
      toastOptions={{
        unstyled: true,
        closeButtonAriaLabel: t('hideToast'),
        classNames: {
          toast:
            'floating pointer-events-auto flex w-full items-center gap-2.5 px-3 py-2.5 font-sans wrap-anywhere',
          error: '[&_[data-icon]]:text-danger',
          success: '[&_[data-icon]]:text-good',
          content: 'flex-1',
          description: 'text-xs text-dim!',
          closeButton: 'order-last shrink-0 rounded-md p-1.5 text-dim! hover:bg-hover',
          actionButton: 'h-7 shrink-0 rounded-md border px-2.5 hover:bg-hover',
        },
      }}
    />
  );
}
