import { clsx } from 'clsx';
import { FileDiff, FileMinus, FilePlus, FileSymlink, type LucideIcon, Redo2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ChangedFile } from '#shared/workspace.ts';
import { Diff } from '../transcript/Diff.tsx';
import { Fold } from '../transcript/Fold.tsx';
import { Button } from '../ui/Button.tsx';
import { Loaded } from '../ui/States.tsx';
import { useBusy } from '../ui/submit.ts';
import { type Changer, useDiff } from './changes.ts';
import { redo } from './redo.tsx';
import { t } from './strings.ts';
import { undo } from './UndoDialog.tsx';

const PAGE = 100;

export const CHANGE_ICONS: Record<ChangedFile['kind'], LucideIcon> = {
  added: FilePlus,
  modified: FileDiff,
  deleted: FileMinus,
  moved: FileSymlink,
};

interface ChangesProps {
  of: Changer;
  files: ChangedFile[];
  canRedo: boolean;
  /** While the agent works, and once the work is merged, it can only be read. */
  locked: boolean;
}

function Difference({ of, path }: { of: Changer; path: string }): ReactNode {
  return (
    <Loaded query={useDiff(of, path)}>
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

function Change({ of, file, locked }: { of: Changer; file: ChangedFile; locked: boolean }): ReactNode {
  const { path, kind, from, state, recorded, by } = file;
  const line = (
    <>
      <span title={path} className={clsx('truncate', state === 'undone' ? 'line-through' : 'text-ink')}>
        {path}
      </span>
      <span className={clsx('ml-auto text-xs', !recorded && 'text-attention')}>
        {by === 'unsure' && state === 'applied' && `${t('maybeYours')} · `}
        {t(state === 'undone' ? state : kind)}
      </span>
    </>
  );
  return (
    <Fold id={path} icon={CHANGE_ICONS[kind]} line={line}>
      {from ? (
        <p className="wrap-anywhere text-dim">{t('movedFrom', { path: from })}</p>
      ) : (
        <Difference of={of} path={path} />
      )}
      {!locked && state === 'applied' && (
        <Button icon={Undo2} onClick={() => undo(of, path)}>
          {t('undoFile')}
        </Button>
      )}
    </Fold>
  );
}

export function describeChanges(files: ChangedFile[]): string {
  const undone = files.filter(({ state }) => state === 'undone').length;
  const changed = t('changed', { count: files.length });
  return undone > 0 ? `${changed} · ${t('undoneCount', { count: undone })}` : changed;
}

export function UndoButtons({ of, files, canRedo, locked }: ChangesProps): ReactNode {
  const [busy, start] = useBusy();
  return (
    !locked && (
      <div className="ml-auto flex gap-1.5 text-ink">
        {canRedo && (
          <Button icon={Redo2} busy={busy} onClick={() => start(() => redo(of))}>
            {t('redo')}
          </Button>
        )}
        {files.some(({ state }) => state === 'applied') && (
          <Button icon={Undo2} onClick={() => undo(of)}>
            {t('undoSome')}
          </Button>
        )}
      </div>
    )
  );
}

/** Each changed file opens to its diff. */
export function ChangeList(props: ChangesProps): ReactNode {
  const { of, files, locked } = props;
  const [shown, setShown] = useState(PAGE);
  return (
    <div>
      <div className="flex min-h-7 flex-wrap items-center gap-x-2 gap-y-1 pl-1 text-dim">
        {describeChanges(files)}
        <UndoButtons {...props} />
      </div>
      <div className="pt-1.5">
        {files.slice(0, shown).map((file) => (
          <Change key={file.path} of={of} file={file} locked={locked} />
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
