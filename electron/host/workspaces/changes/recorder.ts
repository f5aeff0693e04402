// Records a folder while a run works in it, and tells who made each change by when it was made.
//
// A watcher names the paths that change, and each is marked with who was at work at that moment. Before a call starts,
// what the person saved is stored; after it, what the agent did. So a step reads only what changed. A folder on
// another machine has no watcher: it is compared at the end, and the files' times tell whose each change is.
import { setTimeout as sleep } from 'node:timers/promises';
import { withLock } from '#host/base/utils/lock.ts';
import { eachInSlices, eachPage } from '#host/base/utils/slices.ts';
import { dropBaseline, storeBaseline } from '#host/state/changes/baselines.ts';
import type { Maker, Recording, Step } from '#host/state/changes/changes.ts';
import { fileIn, foldersAbove, type Item, type Listing } from '#host/state/changes/entry.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import type { Folder, Survey } from '#host/workspaces/folders/folder.ts';
import { MEGABYTE } from '#shared/workspace.ts';
import { keepBaseline } from './baseline.ts';
import { openJournal, type Span } from './journal.ts';
import { linger, lingeringPack, release, stopLingering, takeHold } from './prune.ts';
import {
  commitSteps,
  type Difference,
  differences,
  isCutShort,
  isDuring,
  newEntries,
  noteGapOf,
} from './record.ts';
import { type Unrestorable, unrestorableOf } from './restorable.ts';
import { keepVersions } from './versions.ts';
import { eventsSoFar, IS_PROMPT, watchFolder } from './watcher.ts';

/** The next call waits for what is stored after this one. Of a larger output, only the last version is kept. */
const EAGER = { files: 200, bytes: 4 * MEGABYTE };
/** How often a call waits again for a file that was saved while the last one was stored. */
const MOST_ROUNDS = 3;
/** Looking for a call's stray processes waits this long, so that a call which follows at once is not held up. */
const STRAYS_AFTER_MS = 50;

export interface RecorderOptions {
  subject: string;
  /** The board's record of a task's run. */
  run: number | null;
  folder: Folder;
  /** The folder's path. A baseline and an undo never overlap in it. */
  place: string;
  onChange?: () => void;
}

export interface Recorder {
  /** Resolves when the baseline is stored. */
  ready: Promise<unknown>;
  /** Set by whoever knows of the run's processes. */
  hasBackground: () => boolean;
  /** A call that may change files is about to start. Resolves once what the person has saved is stored. */
  begin(caller: object): Promise<void>;
  /**
   * That caller has no call running, if it had one. `askStrays` tells whether its commands have left a process that
   * `hasBackground` does not know of, as a plain `&` does.
   */
  end(caller: object, askStrays?: () => Promise<boolean>): void;
  /** What changes during `work` is the agent's. */
  during<T>(work: () => Promise<T>): Promise<T>;
  /** Compares the whole folder, and records all that has changed. */
  collect(): Promise<void>;
  unrestorable(): Unrestorable[];
  /**
   * Stops watching. Unless it `isRecorded` to the end, its baseline stays for `recoverRecording`.
   * `isAwaited` when another run is likely to need the same versions soon.
   */
  close(state: { isRecorded: boolean; isAwaited: boolean }): Promise<void>;
}

const combine = (a: Maker | undefined, b: Maker): Maker => (a === undefined || a === b ? b : 'unsure');

/** Who was at work when the path, or a folder above it, was reported. */
const markOf = (marks: Map<string, Maker>, path: string): Maker | undefined =>
  ['', ...foldersAbove(path), path]
    .flatMap((it) => marks.get(it) ?? [])
    .reduce<Maker | undefined>(combine, undefined);

function eagerPart(items: Item[]): Item[] {
  let bytes = 0;
  return items
    .filter(([, entry]) => fileIn(entry) && !entry.ignored && entry.size <= EAGER.bytes)
    .filter(([, { size }], index) => index < EAGER.files && (bytes += size) <= EAGER.bytes);
}

export function openRecorder(host: WorkspacesContext, options: RecorderOptions): Recorder {
  const { subject, run, folder, place, onChange } = options;
  const hold = takeHold(host);
  const callers = new Set<object>();
  /** Each with who is at work after it: `unsure` when it left a background process running. */
  const spans: (Span & { next: Maker })[] = [];
  /** The paths whose present version the agent made, and which is not stored. */
  const made = new Set<string>();
  /** By caller: whether its last call left a process running. */
  const strays = new Map<object, Promise<boolean>>();
  let marks = new Map<string, Maker>();
  let known: Listing = new Map();
  let losses: Unrestorable[] | undefined;

  const makerAtRest = (): Maker => (folder.here === null || recorder.hasBackground() ? 'unsure' : 'person');
  const makerNow = (): Maker => (callers.size > 0 ? 'agent' : makerAtRest());
  const journal = openJournal(host.home, subject, () => callers.size > 0 || recorder.hasBackground());

  function mark(path: string): void {
    const maker = makerNow();
    marks.set(path, combine(marks.get(path), maker));
    if (maker === 'agent') journal.touched(path);
  }
  const watcher = folder.here === null ? undefined : watchFolder(folder.here, mark);

  const ready: Promise<Recording> = withLock(place, async () => {
    ({ listing: known } = await folder.survey({ onFolder: watcher?.add }));
    const baseline = await keepBaseline(host, hold, folder, known, lingeringPack(host, place));
    const hasGap = isCutShort(known);
    stopLingering(host, place);
    return host.db.transaction(() => {
      const recording = storeBaseline(host.board, subject, run, baseline);
      if (hasGap) noteGapOf(host, recording, 'large_folder');
      return recording;
    });
  });
  // Whoever needs the baseline hears of its failure.
  let last: Promise<unknown> = ready.catch(() => {});

  function makerByTime(at: number, { slackMs }: Survey): Maker {
    if (isDuring(spans, at, slackMs)) return 'agent';
    return spans.findLast(({ to }) => to < at)?.next ?? makerAtRest();
  }

  function remember({ path, before, after, by }: Step): void {
    if (before?.kind === 'folder' && after?.kind !== 'folder') watcher?.remove(path);
    if (after) known.set(path, after);
    else known.delete(path);
    const isUnstored = after && (after.unread || (fileIn(after) && !after.hash));
    // A large file of the person's is still theirs once the agent has added a line to it.
    const wasKept = !fileIn(before) || before?.hash || made.has(path);
    if (by === 'agent' && isUnstored && wasKept) made.add(path);
    else made.delete(path);
  }

  async function compare(reported: Map<string, Maker>, isWhole: boolean): Promise<void> {
    const recording = await ready;
    const tops = [...reported.keys()].filter((path) => !foldersAbove(path).some((it) => reported.has(it)));
    const paths = isWhole || reported.has('') ? undefined : tops;
    const survey = await folder.survey({ known, paths, onFolder: watcher?.add });
    const suspect = { has: (path: string) => reported.has(path) || (isWhole && made.has(path)) };
    const found = await differences(known, survey, { roots: paths && new Set(paths), suspect });
    const makerOf = ({ path, before, after, at }: Difference): Maker => {
      if (made.has(path) && before?.stamp === after?.stamp && !reported.has(path)) return 'agent';
      return (IS_PROMPT && markOf(reported, path)) || makerByTime(at, survey);
    };
    const steps = found.map((it): Step => ({ ...it, by: makerOf(it) }));
    const atRest = steps.filter(({ by }) => by === 'person');
    if (atRest.length > 0 && (await Promise.all(strays.values())).includes(true))
      for (const step of atRest) step.by = 'unsure';
    const [own, others] = [
      steps.filter(({ by }) => by === 'agent'),
      steps.filter(({ by }) => by !== 'agent'),
    ];
    await keepVersions(hold, folder, [
      ...newEntries(others),
      ...(isWhole ? newEntries(own) : eagerPart(newEntries(own))),
    ]);

    // A file that was saved again before it was read may be somebody else's work by now. In a folder that the call
    // made, which had no watcher yet, only its time shows that. A time in the future is another machine's.
    await eventsSoFar();
    const endedAt = spans.at(-1)?.to ?? Infinity;
    for (const step of watcher ? steps : []) {
      const savedAt = fileIn(step.after)?.changedAt ?? 0;
      const isLate = step.by === 'agent' && savedAt > endedAt && savedAt <= Date.now();
      step.by = isLate ? 'unsure' : combine(markOf(marks, step.path), step.by);
    }
    let isStored = false;
    await eachPage(steps, (page) => {
      isStored = commitSteps(host, recording, page, made) || isStored;
      page.forEach(remember);
    }).finally(() => isStored && onChange?.());

    await eachInSlices(
      survey.listing,
      ([path, entry]) => (entry.unread || !fileIn(entry)) && known.set(path, entry),
    );
    for (const path of paths ?? known.keys())
      if (known.get(path)?.unread && !survey.listing.has(path)) known.delete(path);
    const isPlain = (path: string): boolean =>
      !known.get(path)?.unread && (!fileIn(known.get(path)) || Boolean(known.get(path)?.hash));
    if (
      losses &&
      (!paths || losses.some(({ path }) => markOf(reported, path)) || !survey.listing.keys().every(isPlain))
    )
      losses = undefined;
  }

  /** Records what has been reported up to now. */
  function sync(isWhole = false): Promise<void> {
    const work = last.then(async () => {
      const reported = marks;
      marks = new Map();
      try {
        if (reported.size > 0 || isWhole) await compare(reported, isWhole);
      } catch (error) {
        for (const [path, maker] of reported) marks.set(path, combine(marks.get(path), maker));
        throw error;
      }
      if (watcher && makerNow() === 'person' && marks.values().every((it) => it === 'person'))
        journal.close(true);
    });
    last = work.catch(() => {});
    return work;
  }

  const noteMissed = (): void => void (watcher?.hasMissed() && mark(''));

  const recorder: Recorder = {
    ready,
    hasBackground: () => false,
    async begin(caller) {
      await ready;
      for (let round = 0; watcher && callers.size === 0 && round < MOST_ROUNDS; round += 1) {
        await last;
        await eventsSoFar();
        if (round === 0) noteMissed();
        if (marks.size === 0) break;
        await sync();
      }
      if (callers.size === 0) {
        spans.push({ from: Date.now(), to: Infinity, next: 'person' });
        journal.began();
      }
      callers.add(caller);
      strays.delete(caller);
    },
    end(caller, askStrays) {
      if (!callers.has(caller)) return;
      if (askStrays && watcher && !recorder.hasBackground()) {
        const answer: Promise<boolean> = sleep(STRAYS_AFTER_MS)
          .then(() => strays.get(caller) === answer && askStrays())
          .catch(() => false);
        strays.set(caller, answer);
      }
      if (callers.size === 1) noteMissed();
      callers.delete(caller);
      if (callers.size > 0) return;
      Object.assign(spans.at(-1) as Span, { to: Date.now(), next: makerAtRest() });
      journal.ended();
      // The next call, or the last comparison, tries again and reports the failure.
      sync().catch(() => {});
    },
    async during(work) {
      await recorder.begin(work);
      try {
        return await work();
      } finally {
        await eventsSoFar();
        recorder.end(work);
      }
    },
    async collect() {
      await eventsSoFar();
      noteMissed();
      await sync(true);
    },
    unrestorable: () => (losses ??= unrestorableOf(known, made)),
    async close({ isRecorded, isAwaited }) {
      await last;
      watcher?.close();
      try {
        if (isRecorded) dropBaseline(host.board, subject);
      } finally {
        journal.close(isRecorded);
        if (isAwaited || hold.pack) linger(host, hold, place);
        else void release(host, hold, subject);
      }
    },
  };
  return recorder;
}
