import { Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from '../ui/Button.tsx';
import { Textarea } from '../ui/Input.tsx';
import { type Draft, editDraft, removeDraft, useFocusedDraft, useNotes } from './drafts.ts';
import { t } from './strings.ts';

function placeOf({ side, line, endLine }: Draft): string {
  const place = t(endLine > line ? 'lines' : 'line', { line, endLine });
  return side === 'old' ? t('oldLines', { place }) : place;
}

interface CommentBoxProps {
  task: string;
  draftKey: string;
  /** Away from the diff, it names its file and quotes its lines. */
  apart?: boolean;
  /** The person has finished typing. */
  onDone?: () => void;
}

/** Every key is kept as it is typed. One that is left empty goes. */
export function CommentBox({ task, draftKey, apart, onDone }: CommentBoxProps): ReactNode {
  const draft = useNotes(task, ({ comments }) => comments.find(({ key }) => key === draftKey));
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (useFocusedDraft.getState().key !== draftKey) return;
    // It can be focused only once the diff has a place for it.
    let frame = requestAnimationFrame(function focus() {
      field.current?.focus();
      if (document.activeElement === field.current) useFocusedDraft.setState({ key: undefined });
      else frame = requestAnimationFrame(focus);
    });
    return () => cancelAnimationFrame(frame);
  }, [draftKey]);
  if (!draft) return null;

  const label = t('commentOn', { place: placeOf(draft) });
  function finish(): void {
    if (!draft?.body.trim()) removeDraft(task, draftKey);
    onDone?.();
  }
  return (
    <div className="rounded-lg border bg-card font-sans text-sm whitespace-normal text-ink focus-within:border-accent">
      <div className="flex items-center gap-2 pr-0.5 pl-2.5 text-xs text-dim">
        {apart && <code className="truncate text-ink">{draft.path}</code>}
        <span className="mr-auto shrink-0">{apart ? placeOf(draft) : `${label} · ${t('unsent')}`}</span>
        <IconButton icon={Trash2} label={t('remove')} onClick={() => removeDraft(task, draftKey)} />
      </div>
      {apart && (
        <pre className="mx-2.5 mb-1.5 line-clamp-3 border-l-2 pl-2 text-xs wrap-anywhere whitespace-pre-wrap text-dim">
          {draft.quote}
        </pre>
      )}
      <Textarea
        bare
        ref={field}
        aria-label={label}
        placeholder={t('commentHint')}
        maxLength={20_000}
        className="px-2.5 pb-2"
        value={draft.body}
        onChange={(event) => editDraft(task, draftKey, event.target.value)}
        onKeyDown={({ key }) => key === 'Escape' && !apart && finish()}
        onEnter={finish}
      />
    </div>
  );
}
