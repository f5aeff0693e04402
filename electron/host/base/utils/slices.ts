// The host has one thread, so long work on it stops now and then to let everything else have a turn.
import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;

/** Shared, so that many short loops in a row count as one long one. */
let sliceEnd = 0;

export async function eachInSlices<T>(items: Iterable<T>, work: (item: T) => unknown): Promise<void> {
  for (const item of items) {
    if (performance.now() > sliceEnd) {
      await setImmediate();
      sliceEnd = performance.now() + SLICE_MS;
    }
    work(item);
  }
}

export async function filterInSlices<T>(items: Iterable<T>, isWanted: (item: T) => unknown): Promise<T[]> {
  const wanted: T[] = [];
  await eachInSlices(items, (item) => isWanted(item) && wanted.push(item));
  return wanted;
}
