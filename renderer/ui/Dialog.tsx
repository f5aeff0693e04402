import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';
import { t } from './strings.ts';

interface DialogProps {
  title: string;
  description?: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. Focus then goes back to where it was. */
export function Dialog({ title, description, wide, onClose, children }: DialogProps): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-black/40" />
        <Radix.Content
          {...(description ? {} : { 'aria-describedby': undefined })}
          onCloseAutoFocus={() =>
            document.activeElement === document.body && opener instanceof HTMLElement && opener.focus()
          }
          className={clsx(
            'floating fixed top-[8vh] left-1/2 flex max-h-[84vh] max-w-[92vw] -translate-x-1/2 flex-col gap-4 overflow-y-auto p-5 outline-none',
            wide ? 'w-3xl' : 'w-lg',
          )}
        >
          <div className="space-y-1 pr-6 wrap-anywhere">
            <Radix.Title className="text-lg font-semibold">{title}</Radix.Title>
            {description && <Radix.Description className="text-dim">{description}</Radix.Description>}
          </div>
          {children}
          <Radix.Close
            aria-label={t('close')}
            className="absolute top-4 right-4 rounded-md p-1.5 text-dim hover:bg-hover"
          >
            <X />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Cancel, then the dialog's own buttons. */
export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex justify-end gap-2">
      <Radix.Close asChild>
        <Button>{t('cancel')}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}
