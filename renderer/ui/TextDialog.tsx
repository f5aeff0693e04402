import { type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';
import { Dialog, DialogActions } from './Dialog.tsx';
import { Field } from './Field.tsx';
import { Input, Textarea } from './Input.tsx';
import { showOverlay } from './overlay.tsx';
import { useSubmit } from './submit.ts';

interface Request {
  title: string;
  description?: string;
  label: string;
  /** The words on the button that saves. */
  action: string;
  initial?: string;
  optional?: boolean;
  multiline?: boolean;
  maxLength?: number;
  /** Rejects with the reason to show. */
  save: (text: string) => Promise<unknown>;
}

function TextDialog({ request, end }: { request: Request; end: (saved: boolean) => void }): ReactNode {
  const [text, setText] = useState(request.initial ?? '');
  const ready = request.optional || text.trim() !== '';
  const { submit, busy, error } = useSubmit(ready, () => request.save(text.trim()).then(() => end(true)));
  const Control = request.multiline ? Textarea : Input;
  return (
    <Dialog title={request.title} description={request.description} onClose={() => end(false)}>
      <Field label={request.label} error={error}>
        <Control
          value={text}
          maxLength={request.maxLength}
          onChange={(event) => setText(event.target.value)}
          onEnter={submit}
        />
      </Field>
      <DialogActions>
        <Button variant="primary" busy={busy} disabled={!ready} onClick={submit}>
          {request.action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

/** Resolves to whether the text was saved. */
export const askForText = (request: Request): Promise<boolean> =>
  new Promise((resolve) =>
    showOverlay((close) => (
      <TextDialog
        request={request}
        end={(saved) => {
          close();
          resolve(saved);
        }}
      />
    )),
  );
