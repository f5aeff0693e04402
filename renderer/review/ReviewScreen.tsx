import { FileDiff, Keyboard, Search, WrapText } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from 'react';
import type { Task } from '#shared/board.ts';
import { concernsTask } from '../files/queries.ts';
import { t as fileWords } from '../files/strings.ts';
import { perform, useHostQuery } from '../host.ts';
import { IconButton } from '../ui/Button.tsx';
import { Input } from '../ui/Input.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { Segmented } from '../ui/Tabs.tsx';
import { BranchBar } from './BranchBar.tsx';
import { parseFile, type ShownFile, useChanges } from './changes.ts';
import { useDev } from './Dev.tsx';
import { Diffs, type DiffsHandle } from './Diffs.tsx';
import { useNotes } from './drafts.ts';
import { LineCounts } from './FileHeader.tsx';
import { FileTree } from './FileTree.tsx';
import { showKeys, useKeys } from './keys.tsx';
import { LAYOUTS, useLook } from './look.ts';
import { Overview } from './Overview.tsx';
import { closeReview } from './place.ts';
import { requestChanges } from './RequestChanges.tsx';
import { ReviewHeader } from './ReviewHeader.tsx';
import { t } from './strings.ts';

const SCOPES = ['all', 'onlyNew'] as const;

function Progress({ id, files }: { id: string; files: ShownFile[] }): ReactNode {
  const marks = useNotes(id, ({ viewed }) => viewed);
  const viewed = files.filter(({ path, versions }) => marks[path] === versions.new).length;
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0);
  return (
    <p className="flex h-8 shrink-0 items-center justify-between gap-2 border-t px-3 text-xs whitespace-nowrap text-dim">
      <span className="truncate">{t('viewedCount', { viewed, count: files.length })}</span>
      <LineCounts added={total('added')} removed={total('removed')} />
    </p>
  );
}

function Review({ task }: { task: Task }): ReactNode {
  const { id } = task;
  const [scope, setScope] = useState<(typeof SCOPES)[number]>('all');
  const onlyNew = scope === 'onlyNew';
  const changes = useChanges(id, onlyNew);
  const [filter, setFilter] = useState('');
  const wanted = useDeferredValue(filter.trim().toLowerCase());
  const [current, setCurrent] = useState<string>();
  /** The files that the first answer had no room for, by their stand-ins. */
  const [late, setLate] = useState(new Map<ShownFile, ShownFile>());
  const all = useMemo(
    () => (changes.data?.files ?? []).map((it) => late.get(it) ?? it),
    [changes.data, late],
  );
  const files = useMemo(() => all.filter(({ path }) => path.toLowerCase().includes(wanted)), [all, wanted]);
  const { layout, wrap } = useLook();
  const dev = useDev(id);
  const diffs = useRef<DiffsHandle>(null);
  const filterField = useRef<HTMLInputElement>(null);

  async function load(path: string): Promise<void> {
    const standIn = changes.data?.files.find((file) => file.path === path);
    const [file] = (await perform('task.diffs', { id, onlyNew, paths: [path] }))?.files ?? [];
    if (standIn && file) setLate((loaded) => new Map(loaded).set(standIn, parseFile(file)));
  }
  const toggleWrap = (): void => void useLook.setState({ wrap: !wrap });
  useKeys({
    r: () => requestChanges(id),
    s: () => useLook.setState({ layout: layout === 'split' ? 'unified' : 'split' }),
    t: () => filterField.current?.select(),
    w: toggleWrap,
    '?': showKeys,
  });

  return (
    <div className="flex min-h-0 flex-1">
      <nav
        aria-label={t('files')}
        className="flex w-[clamp(13rem,20vw,20rem)] shrink-0 flex-col border-r bg-sidebar"
      >
        <div className="p-1.5">
          <Input
            ref={filterField}
            aria-label={t('filter')}
            placeholder={t('filter')}
            className="h-7!"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            onKeyDown={({ key, currentTarget }) =>
              key === 'Escape' && (filter ? setFilter('') : currentTarget.blur())
            }
            onEnter={() => filterField.current?.blur()}
          />
        </div>
        {all.length > 0 && (
          <>
            <FileTree
              task={id}
              files={files}
              current={current ?? files[0]?.path}
              onChoose={(path) => diffs.current?.showFile(path)}
            />
            <Progress id={id} files={all} />
          </>
        )}
      </nav>
      <div className="flex min-w-0 flex-1 flex-col">
        <div className="flex h-10 shrink-0 items-center gap-1 border-b px-2">
          {(onlyNew || changes.data?.hasEarlierRound) && (
            <Segmented
              aria-label={t('scope')}
              value={scope}
              options={SCOPES.map((value) => ({ value, label: t(value) }))}
              onChange={setScope}
            />
          )}
          {dev.controls}
          <Segmented
            aria-label={t('layout')}
            className="ml-auto"
            value={layout}
            options={LAYOUTS.map((value) => ({ value, label: t(value) }))}
            onChange={(value) => useLook.setState({ layout: value })}
          />
          <IconButton icon={WrapText} label={t('wrap')} aria-pressed={wrap} onClick={toggleWrap} />
          <IconButton
            icon={Search}
            label={t('find')}
            disabled={all.length === 0}
            onClick={() => diffs.current?.find()}
          />
          <IconButton icon={Keyboard} label={t('keys')} onClick={showKeys} />
        </div>
        <Loaded query={changes}>
          {() =>
            all.length > 0 ? (
              <Diffs
                ref={diffs}
                task={id}
                onlyNew={onlyNew}
                files={files}
                current={current}
                onCurrent={setCurrent}
                load={load}
              >
                <Overview task={task} />
              </Diffs>
            ) : (
              <Empty
                icon={FileDiff}
                title={onlyNew ? t('nothingNew') : fileWords('noChanges')}
                hint={onlyNew ? undefined : fileWords('noChangesHint')}
              />
            )
          }
        </Loaded>
        {dev.output}
        <BranchBar task={task} />
      </div>
    </div>
  );
}

/** A task's changes, with the whole window to read them in. */
export function ReviewScreen({ id }: { id: string }): ReactNode {
  const query = useHostQuery('task.show', { id }, (event) => concernsTask(id, event));
  useKeys({ Escape: () => closeReview(id) });
  return (
    <>
      <ReviewHeader id={id} task={query.data?.task} />
      <Loaded query={query}>{({ task }) => <Review task={task} />}</Loaded>
    </>
  );
}
