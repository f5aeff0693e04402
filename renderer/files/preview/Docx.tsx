import { renderAsync } from 'docx-preview';
import { type ReactNode, useCallback } from 'react';
import { Frame } from './Frame.tsx';

const DESK = '<style>body { margin: 0; background: #e4e4e7 } div.docx-wrapper { background: none }</style>';

/** Drawn in a document that is never shown, and so loads and runs nothing. */
async function pagesOf(data: string): Promise<string> {
  const { body, head } = document.implementation.createHTMLDocument();
  await renderAsync(Uint8Array.fromBase64(data), body, head, {
    useBase64URL: true,
    renderAltChunks: false,
    renderChanges: true,
  });
  return `<head>${head.innerHTML}${DESK}</head>${body.outerHTML}`;
}

export function Docx({ data, path }: { data: string; path: string }): ReactNode {
  return <Frame title={path} make={useCallback(() => pagesOf(data), [data])} />;
}
