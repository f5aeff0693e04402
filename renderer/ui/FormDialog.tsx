import type { ComponentProps, ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Dialog, DialogActions } from './Dialog.tsx';
import type { Submission } from './submit.ts';

interface FormDialogProps extends ComponentProps<typeof Dialog> {
  /** From `useSubmit`. */
  form: Submission;
  /** The words on the button that sends it. */
  action: string;
  /** At the left of the buttons. */
  aside?: ReactNode;
}

/** Fields that are sent with a button, or with Enter in one of a single line. A refusal stays beside the button. */
export function FormDialog({ form, action, aside, children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <form className="flex flex-col gap-4" onSubmit={form.submit}>
        {children}
        <DialogActions error={form.error}>
          {aside && <div className="-order-1 mr-auto flex">{aside}</div>}
          <Button type="submit" variant="primary" busy={form.busy} disabled={!form.ready}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
