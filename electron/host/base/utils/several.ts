const AT_ONCE = 16;

/** Works on several items at a time. After a failure it starts no more, and rejects once the others have ended. */
export async function severalAtOnce<T>(
  items: Iterable<T>,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const queue = [...items].values();
  const failures: unknown[] = [];
  async function drain(): Promise<void> {
    for (const item of queue)
      if (failures.length === 0) await work(item).catch((error: unknown) => failures.push(error));
  }
  await Promise.all(Array.from({ length: AT_ONCE }, drain));
  if (failures.length > 0) throw failures[0];
}
