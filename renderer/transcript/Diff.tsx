import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { onDemand } from '../app/on-demand.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';

const PatchLines = onDemand(async () => (await import('../review/PatchLines.tsx')).PatchLines);

export function DiffCount({ patch }: { patch: string }): ReactNode {
  const lines = /^@@.*/ms.exec(patch)?.[0].split('\n') ?? [];
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <span className="whitespace-nowrap">
      <span className="text-good">+{count('+')}</span> <span className="text-danger">−{count('-')}</span>
    </span>
  );
}

/** One file's unified diff. */
export function Diff({ path, patch }: { path: string; patch: string }): ReactNode {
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
      <PatchLines path={path} patch={patch} />
    </div>
  );
}
