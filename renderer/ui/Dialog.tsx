import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';
import { t } from './strings.ts';

function useFocusBack(): () => void {
  const [opener] = useState(document.activeElement);
  return () => {
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
  };
}

interface DialogProps {
  title: string;
  description?: string;
  wide?: boolean;
  onClose: () => void;
  /** In place of closing, for Escape and the cross. */
  onEscape?: () => void;
  children: ReactNode;
}

/**
 * Open for as long as it is rendered. Focus then goes back to where it was. Once it has been typed in, a stray click
 * beside it no longer closes it. A click on a toast never does.
 */
export function Dialog({
  title,
  description,
  wide,
  onClose,
  onEscape = onClose,
  children,
}: DialogProps): ReactNode {
  const giveFocusBack = useFocusBack();
  const [isTypedIn, setTypedIn] = useState(false);
  // An input method takes Escape to drop its candidates, and a field that saves itself to undo the typing.
  const onEscapeKeyDown = (event: KeyboardEvent): void => {
    event.preventDefault();
    if (!event.isComposing && !(event.target as Element).matches('[data-unsaved=true]')) onEscape();
  };
  const onInteractOutside = (event: Event): void => {
    if (isTypedIn || (event.target as Element).closest('[data-sonner-toaster]')) event.preventDefault();
  };
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 bg-black/40" />
        <Radix.Content
          {...(description ? {} : { 'aria-describedby': undefined })}
          onInput={() => setTypedIn(true)}
          onInteractOutside={onInteractOutside}
          onEscapeKeyDown={onEscapeKeyDown}
          onCloseAutoFocus={giveFocusBack}
          className={clsx(
            'floating fixed top-[8vh] left-1/2 flex max-h-[84vh] max-w-[92vw] -translate-x-1/2 scroll-pb-20 flex-col gap-4 overflow-y-auto p-5 outline-none short:top-3 short:max-h-[calc(100vh-1.5rem)]',
            wide ? 'w-3xl' : 'w-lg',
          )}
        >
          <div className="space-y-1 pr-6 wrap-anywhere">
            <Radix.Title className="text-lg font-semibold">{title}</Radix.Title>
            {description && <Radix.Description className="text-dim">{description}</Radix.Description>}
          </div>
          {children}
          <button
            type="button"
            aria-label={t('close')}
            className="absolute top-4 right-4 rounded-md p-1.5 text-dim hover:bg-hover"
            onClick={onEscape}
          >
            <X />
          </button>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** For what is read closely, and so gets the whole window. Its content is a column that does its own scrolling. */
export function WindowDialog({
  title,
  description,
  actions,
  onClose,
  children,
}: Omit<DialogProps, 'wide' | 'onEscape'> & { description: string; actions?: ReactNode }): ReactNode {
  const giveFocusBack = useFocusBack();
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Content
          // Not on the first action, which a stray Enter would then take.
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            (event.target as HTMLElement).focus();
          }}
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={giveFocusBack}
          className="fixed inset-0 z-50 flex flex-col bg-card outline-none"
        >
          <div className="flex h-12 shrink-0 items-center gap-2 border-b pr-3 pl-5">
            <Radix.Title className="truncate text-[15px] font-semibold">{title}</Radix.Title>
            <Radix.Description className="mr-auto shrink-0 text-dim">{description}</Radix.Description>
            {actions}
            <Radix.Close aria-label={t('close')} className="rounded-md p-1.5 text-dim hover:bg-hover">
              <X />
            </Radix.Close>
          </div>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FooterProps {
  error?: string | null;
  children: ReactNode;
}

/** Why it was refused, then the dialog's buttons. They stay in sight while the dialog scrolls. */
function DialogFooter({ error, children }: FooterProps): ReactNode {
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
      <div className="flex justify-end gap-2">{children}</div>
    </div>
  );
}

/** A footer that begins with Cancel, or with the words of `decline`. */
export function DialogActions({
  error,
  decline = t('cancel'),
  children,
}: FooterProps & { decline?: string }): ReactNode {
  return (
    <DialogFooter error={error}>
      <Radix.Close asChild>
        <Button>{decline}</Button>
      </Radix.Close>
      {children}
    </DialogFooter>
  );
}

/** A footer that ends with Done, for a dialog with nothing left to send. */
export function DialogDone({ children }: { children?: ReactNode }): ReactNode {
  return (
    <DialogFooter>
      {children}
      <Radix.Close asChild>
        <Button variant="primary">{t('done')}</Button>
      </Radix.Close>
    </DialogFooter>
  );
}
