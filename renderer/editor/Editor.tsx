import { type ReactNode } from 'react';
import { onDemand } from '../app/on-demand.tsx';
import type { EditorProps } from './MarkdownView.tsx';

const MarkdownView = onDemand(async () => (await import('./MarkdownView.tsx')).MarkdownView);

/** A Markdown editor that fills the free height of a flex column. CodeMirror loads when the first one is shown. */
export function Editor(props: EditorProps): ReactNode {
  return (
    <div className="relative min-h-32 flex-1 overflow-hidden rounded-lg border bg-card focus-within:border-accent">
      <MarkdownView {...props} />
    </div>
  );
}
