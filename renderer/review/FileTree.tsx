import { clsx } from 'clsx';
import { Check, ChevronRight, MessageSquare } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { VList, type VListHandle } from 'virtua';
import { CHANGE_ICONS } from '../files/ChangeList.tsx';
import type { ShownFile } from './changes.ts';
import { useNotes, written } from './drafts.ts';
import { LineCounts } from './FileHeader.tsx';
import { t } from './strings.ts';
import { treeRows } from './tree.ts';

const ROW_HEIGHT = 26;

const TONES = { added: 'text-good', deleted: 'text-danger', modified: 'text-dim', moved: 'text-dim' };

function FileRow({ task, file, name }: { task: string; file: ShownFile; name: string }): ReactNode {
  const isViewed = useNotes(task, ({ viewed }) => viewed[file.path] === file.versions.new);
  const count = useNotes(task, (notes) => written(notes).filter(({ path }) => path === file.path).length);
  const Icon = isViewed ? Check : CHANGE_ICONS[file.kind];
  return (
    <>
      <Icon className={isViewed ? 'text-dim' : TONES[file.kind]} />
      <span className={clsx('mr-auto truncate', isViewed && 'text-dim')}>{name}</span>
      {count > 0 && (
        <span title={t('comments', { count })} className="flex items-center gap-0.5 text-xs text-accent">
          <MessageSquare /> {count}
        </span>
      )}
      <LineCounts {...file} />
    </>
  );
}

interface FileTreeProps {
  task: string;
  files: ShownFile[];
  current: string | undefined;
  onChoose: (path: string) => void;
}

export function FileTree({ task, files, current, onChoose }: FileTreeProps): ReactNode {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => treeRows(files, closed), [files, closed]);
  const list = useRef<VListHandle>(null);
  const index = rows.findIndex(({ path }) => path === current);
  useEffect(() => void (index >= 0 && list.current?.scrollToIndex(index, { align: 'nearest' })), [index]);

  if (rows.length === 0) return <p className="flex-1 px-3 py-2 text-dim">{t('noMatch')}</p>;
  return (
    <VList ref={list} data={rows} itemSize={ROW_HEIGHT} className="min-h-0 flex-1 px-1.5">
      {(row) => (
        <button
          key={row.path}
          type="button"
          title={row.path}
          aria-current={row.path === current || undefined}
          aria-expanded={row.kind === 'folder' ? !closed.has(row.path) : undefined}
          style={{ height: ROW_HEIGHT, paddingLeft: 6 + row.depth * 12 }}
          className="group flex w-full items-center gap-1.5 rounded-md pr-1.5 text-left -outline-offset-2 hover:bg-hover aria-[current]:bg-accent-soft"
          onClick={() =>
            row.kind === 'file'
              ? onChoose(row.path)
              : setClosed(closed.symmetricDifference(new Set([row.path])))
          }
        >
          {row.kind === 'file' ? (
            <FileRow task={task} file={row.file} name={row.name} />
          ) : (
            <>
              <ChevronRight className="text-dim group-aria-expanded:rotate-90" />
              <span className="truncate text-dim">{row.name}</span>
            </>
          )}
        </button>
      )}
    </VList>
  );
}
