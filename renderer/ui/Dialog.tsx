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
            'floating fixed top-[8vh] left-1/2 flex max-h-[84vh] max-w-[92vw] -translate-x-1/2 scroll-pb-20 flex-col gap-4 overflow-y-auto p-5 outline-none',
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

/** Why it was refused, then Cancel and the dialog's own buttons. They stay in sight while the dialog scrolls. */
export function DialogActions({
  error,
  children,
}: {
  error?: string | null;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="sticky -bottom-5 -mx-5 -mt-2 -mb-5 space-y-3 bg-card px-5 pt-2 pb-5">
      {error && (
        <p
          role="alert"
          tabIndex={0}
          className="max-h-32 overflow-y-auto whitespace-pre-line wrap-anywhere text-danger"
        >
          {error}
        </p>
      )}
      <div className="flex justify-end gap-2">
        <Radix.Close asChild>
          <Button>{t('cancel')}</Button>
        </Radix.Close>
        {children}
      </div>
    </div>
  );
}
