const queues = new Map<string, Promise<unknown>>();

/** Does `work` when all earlier work on the same thing, such as a folder or a repository, is over. */
export function withLock<T>(place: string, work: () => Promise<T>): Promise<T> {
  const result = (queues.get(place) ?? Promise.resolve()).then(work);
  const over = result.then(forget, forget);
  function forget(): void {
    if (queues.get(place) === over) queues.delete(place);
  }
  queues.set(place, over);
  return result;
}
