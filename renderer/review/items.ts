// The files and draft comments as the diff library takes them.
import type { CodeViewDiffItem } from '@pierre/diffs';
import { useEffect, useMemo, useState } from 'react';
import { useGradually } from '../ui/Gradually.tsx';
import type { ShownFile } from './changes.ts';
import { type Draft, useNotes } from './drafts.ts';
import { prepareLibrary } from './library.ts';
import { LIBRARY_SIDE } from './lines.ts';

/** Each annotation holds the key of a draft. */
export type Item = CodeViewDiffItem<string>;

type Place = Omit<Draft, 'body' | 'quote'>;

/** The library draws an item again only when its version is new, so an unchanged one is handed back as it was. */
function itemMaker(): (file: ShownFile, places: Place[], collapsed: boolean) => Item {
  const made = new WeakMap<ShownFile, { item: Item; keys: string }>();
  let version = 0;
  return (file, places, collapsed) => {
    const keys = places.map(({ key }) => key).join();
    const last = made.get(file);
    if (last?.keys === keys && last.item.collapsed === collapsed) return last.item;
    const annotations = places.map(({ key, side, endLine, version }) =>
      // One that was written on another version of the file stands above its lines.
      ({
        side: LIBRARY_SIDE[side],
        lineNumber: version === file.versions[side] ? endLine : 0,
        metadata: key,
      }),
    );
    const item: Item = {
      type: 'diff',
      id: file.path,
      fileDiff: file.parsed,
      annotations,
      collapsed,
      version: ++version,
    };
    made.set(file, { item, keys });
    return item;
  };
}

const MOST_A_FRAME = 200;

/**
 * The library sets up and draws all that it is given in one go, once its workers are ready. So from then on it is
 * given more with each frame, and little at first.
 */
function useWhenReady<T>(all: T[]): T[] {
  const [isReady, setReady] = useState(false);
  useEffect(
    () =>
      void prepareLibrary()
        .initialize()
        .finally(() => setReady(true)),
    [],
  );
  return useGradually(all, (shown) => Math.min(Math.floor(shown / 2) + 1, MOST_A_FRAME), isReady);
}

export function useItems(
  task: string,
  files: ShownFile[],
  isCollapsed: (file: ShownFile) => boolean,
): Item[] {
  const [itemOf] = useState(itemMaker);
  // As text, which stays the same while a comment is typed.
  const places = useNotes(task, ({ comments }) =>
    JSON.stringify(comments.map(({ body: _body, quote: _quote, ...place }) => place)),
  );
  const items = useMemo(() => {
    const byFile = Map.groupBy(JSON.parse(places) as Place[], ({ path }) => path);
    return files.map((file) =>
      itemOf(file, byFile.get(file.path) ?? [], file.diff?.kind !== 'patch' || isCollapsed(file)),
    );
  }, [files, places, isCollapsed, itemOf]);
  return useWhenReady(items);
}
