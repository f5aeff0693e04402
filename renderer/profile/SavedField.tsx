import { type ReactNode, useState } from 'react';
import { answerOf } from '#shared/refusal.ts';
import { say } from '../i18n.ts';
import { Field } from '../ui/Field.tsx';
import { Input, Textarea } from '../ui/Input.tsx';

interface SavedFieldProps {
  label: string;
  hint?: string;
  placeholder?: string;
  value: string;
  multiline?: boolean;
  /** Starts with its text selected, ready to be typed over. */
  selected?: boolean;
  /** Rejects with the reason to show. */
  save: (text: string) => Promise<unknown>;
}

/** A text that is saved on Enter or when it is left. Until it is typed in, it follows the stored value. */
export function SavedField({
  label,
  hint,
  placeholder,
  value,
  multiline,
  selected,
  save,
}: SavedFieldProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; sent?: boolean; error?: string } | null>(null);
  const [stored, setStored] = useState(value);
  if (stored !== value) {
    setStored(value);
    if (draft?.sent && !draft.error) setDraft(null);
  }

  async function commit(): Promise<void> {
    if (!draft || (draft.sent && !draft.error)) return;
    if (draft.text.trim() === value) return setDraft(null);
    const sent = { text: draft.text, sent: true };
    setDraft(sent);
    const answer = await answerOf(() => save(sent.text.trim()));
    if (!answer.ok) setDraft((now) => ({ text: now?.text ?? sent.text, error: say(answer.error) }));
  }

  const Control = multiline ? Textarea : Input;
  return (
    <Field label={label} hint={hint} error={draft?.error}>
      <Control
        value={draft?.text ?? value}
        placeholder={placeholder}
        autoFocus={selected}
        onFocus={(event) => selected && event.target.select()}
        onChange={(event) => setDraft({ text: event.target.value })}
        onKeyDown={(event) => event.key === 'Escape' && setDraft(null)}
        onEnter={multiline ? undefined : commit}
        onBlur={commit}
      />
    </Field>
  );
}
