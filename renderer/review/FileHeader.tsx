import { clsx } from 'clsx';
import { ChevronRight, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { showPreview } from '../files/preview/PreviewDialog.tsx';
import { useFiles } from '../files/queries.ts';
import { t as files } from '../files/strings.ts';
import { Button } from '../ui/Button.tsx';
import { Checkbox } from '../ui/Checkbox.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { useBusy } from '../ui/submit.ts';
import type { ShownFile } from './changes.ts';
import { t } from './strings.ts';

export const HEADER_HEIGHT = 36;

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="flex shrink-0 gap-1 text-xs tabular-nums">
      {added > 0 && <span className="text-good">+{added.toLocaleString()}</span>}
      {removed > 0 && <span className="text-danger">−{removed.toLocaleString()}</span>}
    </span>
  );
}

/** A picture or a PDF has no lines, but can be looked at while it is in the workspace. */
function OpenFile({ task, path }: { task: string; path: string }): ReactNode {
  const file = useFiles(task).data?.files.find((it) => it.area === 'workspace' && it.path === path);
  return (
    file && (
      <Button className="h-6!" onClick={() => showPreview(task, file)}>
        {t('open')}
      </Button>
    )
  );
}

function whyNoLines({ kind, diff }: ShownFile): string | undefined {
  if (!diff) return t('unloaded');
  if (diff.kind === 'patch') return undefined;
  return files(diff.kind === 'same' && (kind === 'added' || kind === 'deleted') ? 'emptyFile' : diff.kind);
}

interface FileHeaderProps {
  task: string;
  file: ShownFile;
  isCollapsed: boolean;
  isViewed: boolean;
  onCollapse: (isCollapsed: boolean) => void;
  onView: (isViewed: boolean) => void;
  load: () => Promise<unknown>;
}

export function FileHeader({
  task,
  file,
  isCollapsed,
  isViewed,
  onCollapse,
  onView,
  load,
}: FileHeaderProps): ReactNode {
  const { path, from, kind, state, by, diff, masked, executable } = file;
  const [busy, start] = useBusy();
  const hasLines = diff?.kind === 'patch';
  const remarks = [
    kind !== 'modified' && files(kind),
    state === 'undone' && files(state),
    by === 'unsure' && files('maybeYours'),
    executable !== undefined && t(executable ? 'executable' : 'notExecutable'),
    whyNoLines(file),
  ].filter(Boolean);
  return (
    <div
      role="group"
      aria-label={path}
      style={{ height: HEADER_HEIGHT }}
      className="flex items-center gap-2 border-y bg-sidebar pr-3 pl-1.5 font-sans text-sm whitespace-nowrap text-ink"
    >
      <button
        type="button"
        aria-expanded={hasLines ? !isCollapsed : undefined}
        disabled={!hasLines}
        title={from ? `${from} → ${path}` : path}
        className="flex h-7 min-w-0 items-center gap-1.5 rounded-md px-1 -outline-offset-2"
        onClick={() => onCollapse(!isCollapsed)}
      >
        <ChevronRight className={clsx('text-dim', !hasLines && 'invisible', !isCollapsed && 'rotate-90')} />
        {from && <code className="shrink-[4] truncate text-xs text-dim">{from} →</code>}
        <code className={clsx('truncate text-xs font-medium', state === 'undone' && 'line-through')}>
          {path}
        </code>
      </button>
      <CopyButton text={path} />
      <span className="min-w-0 flex-1 basis-24 truncate text-xs text-dim">{remarks.join(' · ')}</span>
      {masked && (
        <span className="flex shrink-0 items-center gap-1 text-xs text-attention">
          <KeyRound /> {t('masked')}
        </span>
      )}
      {!diff && (
        <Button className="h-6!" busy={busy} onClick={() => start(load)}>
          {t('load')}
        </Button>
      )}
      {(diff?.kind === 'binary' || diff?.kind === 'too_large') && <OpenFile task={task} path={path} />}
      <LineCounts {...file} />
      <label className="flex shrink-0 items-center gap-1.5 pl-1 text-xs text-dim">
        <Checkbox checked={isViewed} onChange={onView} /> {t('viewed')}
      </label>
    </div>
  );
}
