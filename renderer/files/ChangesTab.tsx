import { clsx } from 'clsx';
import { FileDiff, FileMinus, FilePlus, FileSymlink, type LucideIcon, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TaskDetail } from '#shared/board.ts';
import type { ChangedFile, Receipt } from '#shared/workspace.ts';
import { useHostQuery } from '../host.ts';
import { Diff } from '../transcript/Diff.tsx';
import { Fold } from '../transcript/Fold.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { useReceipt } from './queries.ts';
import { t } from './strings.ts';
import { undo } from './undo.ts';

const PAGE = 100;

const ICONS: Record<ChangedFile['kind'], LucideIcon> = {
  added: FilePlus,
  modified: FileDiff,
  deleted: FileMinus,
  moved: FileSymlink,
};

function Difference({ id, path }: { id: string; path: string }): ReactNode {
  const query = useHostQuery(
    'task.diff',
    { id, path },
    (event) => event.type === 'task.event' && event.task.id === id,
  );
  return (
    <Loaded query={query}>
      {(diff) =>
        diff.kind === 'patch' ? (
          <Diff path={path} patch={diff.patch} />
        ) : (
          <p className="text-dim">{t(diff.kind)}</p>
        )
      }
    </Loaded>
  );
}

function Change({ id, file, canUndo }: { id: string; file: ChangedFile; canUndo: boolean }): ReactNode {
  const { path, kind, from, state, recorded } = file;
  const line = (
    <>
      <span title={path} className={clsx('truncate', state === 'undone' ? 'line-through' : 'text-ink')}>
        {path}
      </span>
      <span className={clsx('ml-auto text-xs', !recorded && 'text-attention')}>
        {t(state === 'undone' ? state : kind)}
      </span>
    </>
  );
  return (
    <Fold id={path} icon={ICONS[kind]} line={line}>
      {from ? (
        <p className="wrap-anywhere text-dim">{t('movedFrom', { path: from })}</p>
      ) : (
        <Difference id={id} path={path} />
      )}
      {canUndo && state === 'applied' && (
        <Button icon={Undo2} onClick={() => void undo(id, { path })}>
          {t('undoFile')}
        </Button>
      )}
    </Fold>
  );
}

function Changes({ detail: { task }, receipt }: { detail: TaskDetail; receipt: Receipt }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const { files, branch } = receipt;
  if (files.length === 0) return <Empty icon={FileDiff} title={t('noChanges')} hint={t('noChangesHint')} />;
  const total = files.filter(({ state }) => state === 'applied').length;
  const canUndo = total > 0 && task.status !== 'running' && !branch?.mergedInto;
  return (
    <div className="p-3">
      <div className="flex h-7 items-center justify-between pl-1 text-dim">
        {t('changed', { count: files.length })}
        {canUndo && (
          <Button icon={Undo2} className="text-ink" onClick={() => void undo(task.id, { total })}>
            {t('undoAll')}
          </Button>
        )}
      </div>
      <div className="pt-1.5">
        {files.slice(0, shown).map((file) => (
          <Change key={file.path} id={task.id} file={file} canUndo={canUndo} />
        ))}
      </div>
      {files.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + PAGE)}>
          {t('showMore', { count: Math.min(PAGE, files.length - shown) })}
        </Button>
      )}
    </div>
  );
}

export function ChangesTab({ detail }: { detail: TaskDetail }): ReactNode {
  return (
    <Loaded query={useReceipt(detail.task.id)}>
      {(receipt) => <Changes detail={detail} receipt={receipt} />}
    </Loaded>
  );
}
