import type { ReactNode } from 'react';
import { onDemand } from '../app/on-demand.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { t } from './strings.ts';

interface Code {
  code: string;
  language: string;
}

const Highlighted = onDemand(
  async () => {
    const { highlight } = await import('./highlight.ts');
    return ({ code, language }: Code) => highlight(code, language);
  },
  ({ code }) => code,
);

export function CodeBlock({ code, language }: Code): ReactNode {
  return (
    <div className="overflow-hidden rounded-lg border bg-well">
      <div className="flex items-center justify-between border-b pr-0.5 pl-3 text-xs text-dim">
        <span className="truncate">{language}</span>
        <CopyButton text={code} label={t('copyCode')} />
      </div>
      <pre tabIndex={0} className="overflow-x-auto px-3 py-2 text-xs/5 -outline-offset-2">
        <code>
          <Highlighted code={code} language={language} />
        </code>
      </pre>
    </div>
  );
}
