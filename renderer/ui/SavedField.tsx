import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { toast } from 'sonner';
import { answerOf } from '#shared/refusal.ts';
import { say } from '../i18n.ts';
import { Field } from './Field.tsx';
import { Input, Textarea } from './Input.tsx';
import { t } from './strings.ts';

interface SavedFieldProps {
  label: string;
  hint?: string;
  placeholder?: string;
  value: string;
  multiline?: boolean;
  /** A short number at the right of its label. */
  inline?: boolean;
  /** Starts with its text selected, ready to be typed over. */
  selected?: boolean;
  /** Hidden as it is typed, and gone from the field once it is saved. */
  secret?: boolean;
  /** Rejects with the reason to show. */
  save: (text: string) => Promise<unknown>;
}

let saves: Promise<unknown> = Promise.resolve();

/** A click that leaves a field saves it first. What the click does can wait for that here. */
export const savesEnded = (): Promise<unknown> => saves;

export function trackSave<T>(saving: Promise<T>): Promise<T> {
  saves = Promise.allSettled([saves, saving]).then(() => null);
  return saving;
}

/** A text that is saved on Enter or when it is left. Until it is typed in, it follows the stored value. */
export function SavedField({
  label,
  hint,
  placeholder,
  value,
  multiline,
  inline,
  selected,
  secret,
  save,
}: SavedFieldProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; sent?: boolean; error?: string } | null>(null);
  const [stored, setStored] = useState(value);
  const isGone = useRef(false);
  if (stored !== value) {
    setStored(value);
    if (draft?.sent && !draft.error) setDraft(null);
  }

  async function commit(): Promise<void> {
    if (!draft || (draft.sent && !draft.error)) return;
    if (draft.text.trim() === value) return setDraft(null);
    const sent = { text: draft.text, sent: true };
    setDraft(sent);
    const answer = await trackSave(answerOf(() => save(sent.text.trim())));
    // Emptying a setting brings back its default, which may be the value that it had.
    if (answer.ok) return setDraft((now) => (now === sent && (secret || !sent.text.trim()) ? null : now));
    const error = say(answer.error);
    if (isGone.current) toast.error(t('notSaved', { label }), { description: error });
    else setDraft((now) => ({ text: now?.text ?? sent.text, error }));
  }

  // A tab or a shortcut takes the field away with no blur.
  const leave = useEffectEvent(() => {
    isGone.current = true;
    void commit();
  });
  useEffect(() => () => leave(), []);

  const Control = multiline ? Textarea : Input;
  return (
    <Field inline={inline} label={label} hint={hint} error={draft?.error}>
      <Control
        value={draft?.text ?? value}
        {...(secret && { type: 'password' })}
        placeholder={placeholder}
        className={inline ? 'w-20! text-right' : undefined}
        data-unsaved={draft !== null && !draft.sent}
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
