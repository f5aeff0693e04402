// Every changed file in one column. Only the lines in view are drawn.
import { areSelectionsEqual, type FileDiffMetadata, type SelectedLineRange } from '@pierre/diffs';
import { CodeView, type CodeViewReactOptions, WorkerPoolContext } from '@pierre/diffs/react';
import {
  type PointerEvent,
  type ReactNode,
  type Ref,
  useCallback,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
} from 'react';
import { attempt, host } from '../host.ts';
import type { ShownFile } from './changes.ts';
import { CommentBox } from './CommentBox.tsx';
import { moveCursor, type Selection, type Viewer } from './cursor.ts';
import { addDraft, markViewed, useNotes } from './drafts.ts';
import { FileHeader, HEADER_HEIGHT } from './FileHeader.tsx';
import { useItems } from './items.ts';
import { useKeys } from './keys.tsx';
import { DIFF_OPTIONS, LINE_HEIGHT, nameButtons, prepareLibrary } from './library.ts';
import { selected } from './lines.ts';
import { useLook } from './look.ts';
import { t } from './strings.ts';

/** Nobody reads these line by line, so they start collapsed. */
const GENERATED = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.(lock|min\.js|min\.css|map))$/;

export interface DiffsHandle {
  showFile(path: string): void;
  find(): void;
}

interface DiffsProps {
  ref: Ref<DiffsHandle>;
  task: string;
  onlyNew: boolean;
  files: ShownFile[];
  /** The file at the top, or the one that the keyboard has come to. */
  current: string | undefined;
  onCurrent: (path: string) => void;
  load: (path: string) => Promise<unknown>;
  /** Above the first file. It scrolls away. */
  children: ReactNode;
}

export function Diffs({
  ref,
  task,
  onlyNew,
  files,
  current,
  onCurrent,
  load,
  children,
}: DiffsProps): ReactNode {
  const [pool] = useState(prepareLibrary);
  const viewer = useRef<Viewer>(null);
  const column = useRef<HTMLDivElement>(null);
  const { layout, wrap } = useLook();
  const viewed = useNotes(task, (notes) => notes.viewed);
  const [folded, setFolded] = useState<Record<string, boolean | undefined>>({});
  const fold = (path: string, to: boolean | undefined): void => setFolded((all) => ({ ...all, [path]: to }));
  const isCollapsed = useCallback(
    ({ path, versions }: ShownFile) =>
      folded[path] ?? (viewed[path] === versions.new || GENERATED.test(path)),
    [folded, viewed],
  );
  const items = useItems(task, files, isCollapsed);
  const byPath = useMemo(() => new Map(files.map((file) => [file.path, file])), [files]);
  /** A file that was gone to stays the current one, even where it cannot reach the top, until the person scrolls. */
  const isSteered = useRef(false);

  function arriveAt(path: string | undefined): void {
    if (path === undefined) return;
    isSteered.current = true;
    onCurrent(path);
  }
  function showFile(path: string | undefined): void {
    if (path !== undefined) viewer.current?.scrollTo({ type: 'item', id: path, align: 'start' });
    arriveAt(path);
  }
  const find = (): void => viewer.current?.openSearch({ mode: 'find', scope: 'all' });
  useImperativeHandle(ref, () => ({ showFile, find }));

  function view({ path, versions }: ShownFile, isViewed: boolean): void {
    markViewed(task, path, isViewed ? versions.new : undefined);
    fold(path, undefined);
  }
  /** Lines that have their comment. The library keeps its + on selected lines, so the mouse lets these go. */
  const commented = useRef<Selection>(null);
  function freePointer({ buttons }: PointerEvent): void {
    const selection = viewer.current?.getSelectedLines();
    if (buttons > 0 || !selection || selection.id !== commented.current?.id) return;
    if (areSelectionsEqual(selection.range, commented.current.range)) viewer.current?.clearSelectedLines();
  }
  const comment = useCallback(
    (path: string, range: SelectedLineRange) => {
      const file = byPath.get(path);
      if (!file) return;
      commented.current = { id: path, range };
      const lines = selected(file.parsed, range);
      addDraft(task, { path, ...lines, version: file.versions[lines.side] });
    },
    [task, byPath],
  );

  const at = Math.max(
    0,
    files.findIndex(({ path }) => path === current),
  );
  const step =
    (by: 1 | -1, to: 'line' | 'change') =>
    ({ shiftKey }: KeyboardEvent) => {
      if (!viewer.current) return;
      const from = viewer.current.getSelectedLines() ?? commented.current;
      arriveAt(
        moveCursor(
          viewer.current,
          items,
          { current: files[at]?.path, selection: from },
          { by, to, extend: shiftKey },
        ),
      );
    };
  useKeys({
    j: () => showFile(files[at + 1]?.path),
    k: () => showFile(files[at - 1]?.path),
    n: step(1, 'change'),
    p: step(-1, 'change'),
    ArrowDown: step(1, 'line'),
    ArrowUp: step(-1, 'line'),
    '/': find,
    c(event) {
      if (!viewer.current?.getSelectedLines()) step(1, 'change')(event);
      const selection = viewer.current?.getSelectedLines();
      if (selection) comment(selection.id, selection.range);
    },
    v() {
      const file = files[at];
      if (!file) return;
      const isViewed = viewed[file.path] !== file.versions.new;
      view(file, isViewed);
      if (isViewed) showFile(files[at + 1]?.path);
    },
  });

  const options = useMemo(
    (): CodeViewReactOptions<string, undefined> => ({
      ...DIFF_OPTIONS,
      diffStyle: layout,
      overflow: wrap ? 'wrap' : 'scroll',
      hunkSeparators: 'line-info-basic',
      stickyHeaders: true,
      layout: { paddingTop: 0, paddingBottom: 48, gap: 0 },
      itemMetrics: { lineHeight: LINE_HEIGHT, diffHeaderHeight: HEADER_HEIGHT },
      lineHoverHighlight: 'number',
      onPostRender: nameButtons,
      enableLineSelection: true,
      enableGutterUtility: true,
      onGutterUtilityClick: (range, { item }) => comment(item.id, range),
      async loadDiffFiles({ name, prevName = name }: FileDiffMetadata) {
        const loading = host.call('task.texts', { id: task, onlyNew, path: name });
        void attempt(loading);
        const texts = await loading;
        return { oldFile: { name: prevName, contents: texts.old }, newFile: { name, contents: texts.new } };
      },
      onItemCollapsedChange: (_, { id, collapsed }) => setFolded((all) => ({ ...all, [id]: collapsed })),
    }),
    [layout, wrap, comment, task, onlyNew],
  );

  const letGo = (): void => void (isSteered.current = false);
  return (
    <WorkerPoolContext value={pool}>
      <section
        aria-label={t('changes')}
        className="flex min-h-0 flex-1"
        onWheel={letGo}
        onPointerDown={() => {
          letGo();
          commented.current = null;
        }}
        onPointerMove={freePointer}
        onKeyDownCapture={({ key }) => /^(Page.*|Home|End| )$/.test(key) && letGo()}
      >
        <CodeView<string, undefined>
          ref={viewer}
          containerRef={column}
          className="relative min-w-0 flex-1 overflow-y-auto overscroll-contain outline-none"
          items={items}
          options={options}
          onSelectedLinesChange={(selection) => arriveAt(selection?.id)}
          onScroll={(top, shown) => {
            const first = shown
              .getRenderedItems()
              .findLast(({ id }) => (shown.getTopForItem(id) ?? 0) <= top + 1);
            if (!isSteered.current) onCurrent(first?.id ?? files[0]?.path ?? '');
          }}
          renderCodeViewHeader={() => children}
          renderCustomHeader={({ id }) => {
            const file = byPath.get(id);
            return (
              file && (
                <FileHeader
                  task={task}
                  file={file}
                  isCollapsed={isCollapsed(file)}
                  isViewed={viewed[id] === file.versions.new}
                  onCollapse={(to) => fold(id, to)}
                  onView={(to) => view(file, to)}
                  load={() => load(id)}
                />
              )
            );
          }}
          renderAnnotation={(...[{ metadata, lineNumber }]) => (
            <div className="max-w-3xl p-2">
              <CommentBox
                task={task}
                draftKey={metadata}
                apart={lineNumber === 0}
                onDone={() => column.current?.focus()}
              />
            </div>
          )}
        />
      </section>
    </WorkerPoolContext>
  );
}
