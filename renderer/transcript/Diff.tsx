import { clsx } from 'clsx';
import { FileDiff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CopyButton } from '../ui/CopyButton.tsx';
import { t } from './strings.ts';

const FIRST_LINES = 400;

const TONES: Record<string, string> = {
  '+': 'bg-good-soft',
  '-': 'bg-danger-soft',
  '@': 'text-dim',
  '\\': 'text-dim',
};

/** From the first hunk on. A patch with none, such as a binary file's, is all header. */
const hunkLines = (patch: string): string[] =>
  patch
    .slice(Math.max(0, patch.search(/^@@/m)))
    .replace(/\n$/, '')
    .split('\n');

export function DiffCount({ patch }: { patch: string }): ReactNode {
  const lines = /^@@/m.test(patch) ? hunkLines(patch) : [];
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <span className="whitespace-nowrap">
      <span className="text-good">+{count('+')}</span> <span className="text-danger">−{count('-')}</span>
    </span>
  );
}

/** One file's unified diff. */
export function Diff({ path, patch }: { path: string; patch: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const lines = hunkLines(patch);
  const shown = whole ? lines : lines.slice(0, FIRST_LINES);
  return (
    <div className="overflow-hidden rounded-lg border bg-well text-xs">
      <div className="flex items-center gap-2 border-b pr-0.5 pl-3">
        <FileDiff className="text-dim" />
        <code title={path} className="flex-1 truncate">
          {path}
        </code>
        <DiffCount patch={patch} />
        <CopyButton text={patch} />
      </div>
      <pre tabIndex={0} className="max-h-96 overflow-auto leading-5 -outline-offset-2">
        <code className="grid w-max min-w-full">
          {shown.map((line, position) => (
            <span key={position} className={clsx('min-h-5 px-3', TONES[line.charAt(0)])}>
              {line}
            </span>
          ))}
        </code>
      </pre>
      {shown.length < lines.length && (
        <button
          type="button"
          className="w-full border-t py-1 text-dim -outline-offset-2 hover:bg-hover"
          onClick={() => setWhole(true)}
        >
          {t('showAll', { count: lines.length - shown.length })}
        </button>
      )}
    </div>
  );
}
