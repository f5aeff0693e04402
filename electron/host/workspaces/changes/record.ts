// Compares a folder, or a part of it, with what was last recorded of it, and stores the difference as steps.
import { eachInSlices, filterInSlices } from '#host/base/utils/slices.ts';
import { dropBaseline, readRecording } from '#host/state/changes/baselines.ts';
import { type Maker, noteGap, type Recording, type Step, storeSteps } from '#host/state/changes/changes.ts';
import {
  type Entry,
  fileIn,
  foldersAbove,
  isSame,
  type Item,
  type Listing,
} from '#host/state/changes/entry.ts';
import { noteTurnGap } from '#host/state/changes/turns.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { CACHES, type Folder, type Survey } from '#host/workspaces/folders/folder.ts';
import { rankOf } from '#host/workspaces/folders/unread.ts';
import type { RecordGap } from '#shared/workspace.ts';
import { listingOf } from './baseline.ts';
import { readJournal, type Remains, removeJournal, type Span } from './journal.ts';
import { release, sweepVersions, takeHold } from './prune.ts';
import { type Hold, keepVersions } from './versions.ts';

export const UNRECORDED_NAMES = ['.git', ...CACHES];

/** How long a command may go on after the last sign of life from its host. */
const DYING_MS = 5000;

/** A difference, with the time at which it came about. For a path that has gone, it was then or earlier. */
export interface Difference extends Omit<Step, 'by'> {
  at: number;
}

export const isUnder = (path: string, roots: { has(path: string): boolean }): boolean =>
  roots.has(path) || roots.has('') || foldersAbove(path).some((folder) => roots.has(folder));

/**
 * The paths whose stamps differ, and those in `suspect`. Without `roots`, the survey is of the whole folder.
 * What either side did not look into has no differences.
 */
export async function differences(
  known: Listing,
  { listing }: Survey,
  { roots, suspect }: { roots?: Set<string>; suspect?: { has(path: string): boolean } } = {},
): Promise<Difference[]> {
  const isWide = !roots || roots.values().some((root) => known.get(root)?.kind === 'folder');
  const entriesAt = (path: string): (Entry | undefined)[] => [known.get(path), listing.get(path)];
  function mayDiffer(path: string): boolean {
    const [before, after] = [known.get(path), listing.get(path)];
    if (before?.kind !== after?.kind || before?.born !== after?.born) return true;
    return Boolean(
      fileIn(after) && (before?.stamp !== after?.stamp || before?.mode !== after?.mode || suspect?.has(path)),
    );
  }
  const earlier = await filterInSlices(
    isWide ? known.keys() : roots,
    (path) => !listing.has(path) && (!roots || isUnder(path, roots)) && mayDiffer(path),
  );
  const found: Difference[] = [];
  await eachInSlices([...earlier, ...(await filterInSlices(listing.keys(), mayDiffer))], (path) => {
    const [before = null, after = null] = entriesAt(path);
    const above = ['', ...foldersAbove(path)];
    if (path === '' || [before, after].some((it) => it?.unread && it.unread !== 'too_many')) return;
    if (above.some((folder) => entriesAt(folder).some((it) => it?.unread))) return;
    // Moving a folder leaves the times of what it holds as they were.
    const moved = above.filter((folder) => folder && !known.has(folder)).slice(0, 1);
    const nearest = above.findLast((folder) => listing.get(folder)?.kind === 'folder') ?? '';
    const times = (after ? [path, ...moved] : [nearest]).map(
      (it) => listing.get(it)?.changedAt ?? Date.now(),
    );
    found.push({ path, before, after, at: Math.max(...times) });
  });
  return found;
}

export const newEntries = (found: Omit<Step, 'by'>[]): Item[] =>
  found.flatMap(({ path, after }): Item[] => (after ? [[path, after]] : []));

/** Whether some of the person's own files lie past the limit on entries. */
export const isCutShort = (listing: Listing): boolean =>
  listing.entries().some((item) => item[1].unread === 'too_many' && rankOf(item) === 0);

export function noteGapOf({ board }: WorkspacesContext, { subject, run }: Recording, gap: RecordGap): void {
  if (run === null) noteTurnGap(board, subject, gap);
  else noteGap(board, subject, gap);
}

/** `made` has the paths whose earlier version was the agent's own. Returns whether anything was stored. */
export function commitSteps(
  host: WorkspacesContext,
  recording: Recording,
  all: Step[],
  made?: Set<string>,
): boolean {
  const steps = all.filter(
    ({ path, before, after }) => !isSame(before, after) || before?.born !== after?.born || made?.has(path),
  );
  if (steps.length === 0) return false;
  const losses = steps.flatMap(({ path, before, by }) =>
    before && by !== 'person' && !before.ignored && !made?.has(path) ? [before] : [],
  );
  host.db.transaction(() => {
    storeSteps(host.board, recording, steps);
    if (losses.some((it) => fileIn(it) && !it.hash)) noteGapOf(host, recording, 'large_files');
    if (losses.some((it) => it.unread)) noteGapOf(host, recording, 'large_folder');
    if (recording.run !== null) host.board.report({ kind: 'card', id: recording.subject });
  });
  return true;
}

export const isDuring = (spans: Span[], at: number, slackMs: number): boolean =>
  spans.some(({ from, to }) => at >= from - slackMs && at <= to + slackMs);

function makerAfterCrash(
  folder: Folder,
  { slackMs }: Survey,
  remains?: Remains,
): (found: Difference) => Maker {
  if (folder.here === null) {
    const spans = remains?.spans.map(({ from, to }) => ({
      from,
      to: Math.min(to, remains.seenAt + DYING_MS),
    }));
    return ({ at }) => (isDuring(spans ?? [], at, slackMs) ? 'agent' : 'unsure');
  }
  return ({ path, after, at }) => {
    if (!remains) return 'person';
    const { touched, seenAt } = remains;
    const isDirect = touched.has(path);
    if (isUnder(path, touched) && (!fileIn(after) || (after?.changedAt ?? at) <= seenAt)) return 'agent';
    return isDirect || at <= seenAt + DYING_MS ? 'unsure' : 'person';
  };
}

/** Records what a run left when its host died or its machine was out of reach. `isAllOwn` when nobody else works there. */
export async function recoverRecording(
  host: WorkspacesContext,
  subject: string,
  folder: Folder,
  isAllOwn = false,
): Promise<void> {
  const recording = readRecording(host.board, subject);
  if (!recording) return;
  const hold: Hold = takeHold(host);
  try {
    const known = await listingOf(host.home, recording);
    const survey = await folder.survey({ known });
    const makerOf = makerAfterCrash(folder, survey, readJournal(host.home, subject));
    const steps = (await differences(known, survey)).map((found): Step => {
      return { ...found, by: recording.timed && !isAllOwn ? makerOf(found) : 'agent' };
    });
    await keepVersions(hold, folder, newEntries(steps));
    host.db.transaction(() => {
      commitSteps(host, recording, steps);
      if (isCutShort(known)) noteGapOf(host, recording, 'large_folder');
      dropBaseline(host.board, subject);
    });
    removeJournal(host.home, subject);
  } finally {
    void release(host, hold, subject);
    void sweepVersions(host);
  }
}
