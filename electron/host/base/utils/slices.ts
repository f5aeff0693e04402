// The host has one thread, so long work on it stops now and then to let everything else have a turn.
import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;

/** Shared, so that many short loops in a row count as one long one. */
let sliceEnd = 0;

let lastInLine = Promise.resolve();

/** Those who wait go on one by one, so that their slices do not add up to a long one. */
export const nextSlice = (): Promise<void> =>
  (lastInLine = lastInLine.then(async () => {
    // The first wait may end before the event loop has read its sockets.
    await setImmediate();
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MS;
  }));

/** Between the stages of work that is short for most inputs. */
export const endOfStage = (): Promise<void> | undefined =>
  performance.now() > sliceEnd ? nextSlice() : undefined;

export async function eachInSlices<T>(items: Iterable<T>, work: (item: T) => unknown): Promise<void> {
  for (const item of items) {
    if (performance.now() > sliceEnd) await nextSlice();
    work(item);
  }
}

const PAGE_ITEMS = 500;

/** For work that takes many items at a time, as a query or a commit does. A single page is done at once. */
export async function eachPage<T>(items: T[], work: (page: T[]) => unknown): Promise<void> {
  for (let at = 0; at < items.length; at += PAGE_ITEMS) {
    if (at > 0) await nextSlice();
    work(items.slice(at, at + PAGE_ITEMS));
  }
}

export async function filterInSlices<T>(items: Iterable<T>, isWanted: (item: T) => unknown): Promise<T[]> {
  const wanted: T[] = [];
  await eachInSlices(items, (item) => isWanted(item) && wanted.push(item));
  return wanted;
}
