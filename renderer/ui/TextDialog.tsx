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
  /** Rejects with the reason to show. */
  save: (text: string) => Promise<unknown>;
}

function TextDialog({ request, end }: { request: Request; end: (saved: boolean) => void }): ReactNode {
  const [text, setText] = useState(request.initial ?? '');
  const ready = request.optional || text.trim() !== '';
  const form = useSubmit(ready, () => request.save(text.trim()).then(() => end(true)));
  const Control = request.multiline ? Textarea : Input;
  return (
    <FormDialog
      title={request.title}
      description={request.description}
      form={form}
      action={request.action}
      onClose={() => end(false)}
    >
      <Field label={request.label}>
        <Control
          value={text}
          className={request.multiline ? 'min-h-20' : undefined}
          maxLength={request.maxLength}
          onChange={(event) => setText(event.target.value)}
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
        request={request}
        end={(saved) => {
          close();
          resolve(saved);
        }}
      />
    )),
  );
