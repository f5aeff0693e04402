import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';
import { Dialog, DialogActions } from './Dialog.tsx';
import { confirm } from './overlay.tsx';
import { t } from './strings.ts';
import type { Submission } from './submit.ts';
import type { Kept } from './useDraft.ts';

interface FormDialogProps extends ComponentProps<typeof Dialog> {
  /** From `useSubmit`. */
  form: Submission;
  /** The words on the button that sends it. */
  action: string;
  /** At the left of the buttons. */
  aside?: ReactNode;
  /** From `useDraft`, or true if the form keeps its fields in another way. */
  kept?: Kept | true;
}

const confirmDiscard = (): Promise<boolean> =>
  confirm({
    title: t('discardTitle'),
    description: t('discardHint'),
    action: t('discard'),
    decline: t('keepEditing'),
    danger: true,
  });

/**
 * Fields that are sent with a button, or with Enter in one of a single line. A refusal stays beside the button.
 * Escape loses no typing: it asks first, unless the fields are `kept`.
 */
export function FormDialog({ form, action, aside, kept, children, ...dialog }: FormDialogProps): ReactNode {
  const [isTypedIn, setTypedIn] = useState(false);
  const [discards, setDiscards] = useState(0);
  const draft = typeof kept === 'object' ? kept : undefined;
  async function escape(): Promise<void> {
    if (kept || !isTypedIn || (await confirmDiscard())) dialog.onClose();
  }
  function discard(): void {
    draft?.discard();
    setDiscards(discards + 1);
  }
  return (
    <Dialog {...dialog} onEscape={() => void escape()}>
      <form
        key={discards}
        className="flex flex-col gap-4"
        onInput={() => setTypedIn(true)}
        onSubmit={form.submit}
      >
        {children}
        <DialogActions error={form.error}>
          <div className="-order-1 mr-auto flex items-center gap-2">
            {aside}
            {draft?.isChanged && (
              <Button variant="ghost" onClick={discard}>
                {t('startOver')}
              </Button>
            )}
          </div>
          <Button type="submit" variant="primary" busy={form.busy} disabled={!form.ready}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
