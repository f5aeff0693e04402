import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { markdownKeymap, markdownLanguage } from '@codemirror/lang-markdown';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView, keymap, placeholder as showPlaceholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';

export interface EditorProps {
  /** Its accessible name. */
  label: string;
  value: string;
  placeholder?: string;
  onChange: (value: string) => void;
  /** Ctrl+S, or ⌘S. */
  onSave?: () => void;
}

const look = [
  EditorView.theme({
    '&': { height: '100%' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', fontVariantLigatures: 'none', lineHeight: '1.65' },
    '.cm-content': { padding: '10px 6px', caretColor: 'var(--color-ink) !important' },
    '.cm-placeholder': { color: 'var(--color-dim)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.heading, tags.strong], fontWeight: '700' },
      { tag: tags.emphasis, fontStyle: 'italic' },
      { tag: [tags.link, tags.url, tags.monospace], color: 'var(--color-accent)' },
      { tag: [tags.processingInstruction, tags.quote], color: 'var(--color-dim)' },
    ]),
  ),
];

export function MarkdownView({ label, value, placeholder = '', onChange, onSave }: EditorProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent((text: string) => text !== value && onChange(text));
  const save = useEffectEvent(() => {
    onSave?.();
    return true;
  });

  const open = useEffectEvent(
    () =>
      new EditorView({
        parent: box.current ?? undefined,
        doc: value,
        extensions: [
          history(),
          keymap.of([
            { key: 'Mod-s', run: () => save() },
            ...markdownKeymap,
            ...defaultKeymap,
            ...historyKeymap,
          ]),
          markdownLanguage,
          look,
          showPlaceholder(placeholder),
          EditorView.lineWrapping,
          EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
          EditorView.updateListener.of(
            ({ docChanged, state }) => docChanged && changed(state.doc.toString()),
          ),
        ],
      }),
  );
  useEffect(() => {
    const opened = (view.current = open());
    return () => opened.destroy();
  }, []);

  // A value from outside goes in as an edit, so that it can be undone.
  useEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== value)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: value } });
  }, [value]);

  return <div ref={box} className="absolute inset-0" />;
}
