import { type ReactNode, useState } from 'react';
import { Field } from './Field.tsx';
import { FormDialog } from './FormDialog.tsx';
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
  /** What was typed and not saved is there again when a dialog with this key is next opened. */
  draftKey?: string;
  /** Rejects with the reason to show. */
  save: (text: string) => Promise<unknown>;
}

const drafts = new Map<string | undefined, string>();

function TextDialog({ request, end }: { request: Request; end: (saved: boolean) => void }): ReactNode {
  const { draftKey } = request;
  const [text, setText] = useState(drafts.get(draftKey) ?? request.initial ?? '');
  function write(next: string): void {
    setText(next);
    if (draftKey) drafts.set(draftKey, next);
  }
  const ready = request.optional || text.trim() !== '';
  const form = useSubmit(ready, async () => {
    await request.save(text.trim());
    drafts.delete(draftKey);
    end(true);
  });
  const Control = request.multiline ? Textarea : Input;
  return (
    <FormDialog
      title={request.title}
      description={request.description}
      form={form}
      action={request.action}
      kept={draftKey ? true : undefined}
      onClose={() => end(false)}
    >
      <Field label={request.label}>
        <Control
          value={text}
          className={request.multiline ? 'min-h-20' : undefined}
          maxLength={request.maxLength}
          onChange={(event) => write(event.target.value)}
          onEnter={form.submit}
        />
      </Field>
    </FormDialog>
  );
}

/** Resolves to whether the text was saved. */
export const askForText = (request: Request): Promise<boolean> =>
  new Promise((resolve) =>
    showOverlay((close) => (
      <TextDialog
        key={request.title}
        request={request}
        end={(saved) => {
          close();
          resolve(saved);
        }}
      />
    )),
  );
