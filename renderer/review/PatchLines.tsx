import { CodeView, WorkerPoolContext } from '@pierre/diffs/react';
import { type ReactNode, useMemo, useState } from 'react';
import { DIFF_OPTIONS, LINE_HEIGHT, parsePatch, prepareLibrary } from './library.ts';

const OPTIONS = {
  ...DIFF_OPTIONS,
  diffStyle: 'unified',
  overflow: 'wrap',
  disableFileHeader: true,
  hunkSeparators: 'simple',
  layout: { paddingTop: 0, paddingBottom: 0, gap: 0 },
  itemMetrics: { lineHeight: LINE_HEIGHT },
} as const;

/** One file's changed lines, in a box of their own: in a transcript, a panel or a dialog. */
export function PatchLines({ path, patch }: { path: string; patch: string }): ReactNode {
  const [pool] = useState(prepareLibrary);
  const items = useMemo(() => {
    const id = crypto.randomUUID();
    return [{ type: 'diff', id, fileDiff: parsePatch(path, patch, id) } as const];
  }, [path, patch]);
  return (
    <WorkerPoolContext value={pool}>
      <CodeView
        className="relative max-h-96 min-h-5 overflow-y-auto -outline-offset-2"
        items={items}
        options={OPTIONS}
      />
    </WorkerPoolContext>
  );
}
