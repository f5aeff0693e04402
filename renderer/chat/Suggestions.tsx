import type { ReactNode } from 'react';

export interface Suggestion {
  /** As it is typed: /new or @writer. */
  word: string;
  about: string;
  /** Tab: writes it out. */
  complete(): void;
  /** Enter or a click. */
  pick(): void;
}

interface SuggestionsProps {
  /** An option's id is this, a hyphen and its word. */
  id: string;
  label: string;
  suggestions: Suggestion[];
  active: Suggestion;
}

/** The slash commands or the agents above the composer, which keeps the focus and steers them. */
export function Suggestions({ id, label, suggestions, active }: SuggestionsProps): ReactNode {
  return (
    <div
      id={id}
      role="listbox"
      aria-label={label}
      className="floating absolute inset-x-0 bottom-full mb-1 max-h-[50vh] overflow-y-auto p-1"
    >
      {suggestions.map((suggestion) => (
        <div
          key={suggestion.word}
          ref={(option) => void (suggestion === active && option?.scrollIntoView({ block: 'nearest' }))}
          id={`${id}-${suggestion.word}`}
          role="option"
          aria-selected={suggestion === active}
          className="choice hover:bg-well aria-selected:bg-hover"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => suggestion.pick()}
        >
          <code className="min-w-20 shrink-0 text-xs">{suggestion.word}</code>{' '}
          <span className="truncate text-dim">{suggestion.about}</span>
        </div>
      ))}
    </div>
  );
}
