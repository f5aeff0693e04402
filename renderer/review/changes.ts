// A task's changes, loaded and parsed for the screen.
import type { FileDiffMetadata } from '@pierre/diffs';
import type { ReviewedFile } from '#shared/review.ts';
import { concernsTask } from '../files/queries.ts';
import { follow, type Query, useFollowed } from '../host.ts';
import { parsePatch } from './library.ts';
import { inTreeOrder } from './tree.ts';

export interface ShownFile extends ReviewedFile {
  parsed: FileDiffMetadata;
  added: number;
  removed: number;
}

export interface Changes {
  files: ShownFile[];
  hasEarlierRound: boolean;
}

/** One answer is read in one go, so files beyond this are loaded when the person asks. */
const CHARACTERS = 3_000_000;
const SLICE_MS = 8;

const TYPES = { added: 'new', deleted: 'deleted', modified: 'change', moved: 'rename-changed' } as const;

const keyOf = ({ path, versions, diff, state, executable }: ReviewedFile): string =>
  JSON.stringify([path, versions, state, executable, diff?.kind]);

export function parseFile(file: ReviewedFile): ShownFile {
  const patch = file.diff?.kind === 'patch' ? file.diff.patch : '';
  const parsed = parsePatch(file.path, patch, keyOf(file));
  Object.assign(parsed, { prevName: file.from ?? undefined, type: TYPES[file.kind] });
  const total = (side: 'additionLines' | 'deletionLines'): number =>
    parsed.hunks.reduce((sum, hunk) => sum + hunk[side], 0);
  return { ...file, parsed, added: total('additionLines'), removed: total('deletionLines') };
}

/** A little at a time. A file that has not changed stays the same object, and so keeps its place and open lines. */
async function parseAll(files: ReviewedFile[], earlier: ShownFile[]): Promise<ShownFile[]> {
  const known = new Map(earlier.map((file) => [keyOf(file), file]));
  const shown: ShownFile[] = [];
  let until = 0;
  for (const file of inTreeOrder(files)) {
    if (performance.now() > until) {
      await new Promise((resolve) => setTimeout(resolve));
      until = performance.now() + SLICE_MS;
    }
    shown.push(known.get(keyOf(file)) ?? parseFile(file));
  }
  await new Promise((resolve) => setTimeout(resolve));
  return shown;
}

export const useChanges = (id: string, onlyNew: boolean): Query<Changes> =>
  useFollowed(JSON.stringify([id, onlyNew]), (report) => {
    let isStopped = false;
    let parsing = Promise.resolve<ShownFile[]>([]);
    const stop = follow(
      'task.diffs',
      { id, onlyNew, characters: CHARACTERS },
      (event) => concernsTask(id, event),
      ({ data, error }) => {
        parsing = parsing.then(async (earlier) => {
          const files = await parseAll(data?.files ?? [], earlier);
          if (!isStopped) report({ data: data && { ...data, files }, error });
          return files;
        });
      },
    );
    return () => {
      isStopped = true;
      stop();
    };
  });
