import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { host } from '../host.ts';
import { Checkbox } from '../ui/Checkbox.tsx';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Textarea } from '../ui/Input.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './strings.ts';

const EXAMPLE = '{\n  "mcpServers": {\n    "notes": { "command": "npx", "args": ["-y", "…"] }\n  }\n}';

export function PasteDialog({ profile, close }: { profile: string; close: () => void }): ReactNode {
  const [text, setText] = useState('');
  const [replace, setReplace] = useState(false);
  const form = useSubmit(text.trim() !== '', async () => {
    const { ignored } = await host.call('mcp.import', { profile, text, replace });
    if (ignored.length > 0) toast.info(t('ignored', { keys: ignored.join(', ') }));
    close();
  });
  return (
    <FormDialog title={t('paste')} form={form} action={t('save')} onClose={close}>
      <Field label={t('pasteLabel')} hint={t('pasteHint')}>
        <Textarea
          className="min-h-40 font-mono"
          spellCheck={false}
          placeholder={EXAMPLE}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <Field inline label={t('replace')}>
        <Checkbox checked={replace} onChange={setReplace} />
      </Field>
    </FormDialog>
  );
}
