import type { ReactNode } from 'react';
import { t } from './strings.ts';

/** What a check that failed has printed. */
export function Output({ text }: { text: string | undefined }): ReactNode {
  if (!text) return null;
  return (
    <pre
      aria-label={t('output')}
      className="max-h-40 overflow-auto rounded-md border bg-card p-2 text-xs wrap-anywhere whitespace-pre-wrap"
    >
      {text}
    </pre>
  );
}
