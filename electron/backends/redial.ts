/** A container or sandbox, which is found or made at first use and may stop by itself at any time. */
export interface Redialled<T> {
  /** `work` must be safe to try again after it has failed. */
  use<Result>(work: (remote: T) => Promise<Result>): Promise<Result>;
}

export function redialled<T>(dial: () => Promise<T>): Redialled<T> {
  let current: Promise<T> | undefined;

  async function use<Result>(work: (remote: T) => Promise<Result>): Promise<Result> {
    const wasOpen = current !== undefined;
    const attempt = (current ??= dial());
    try {
      return await work(await attempt);
    } catch (error) {
      if (current === attempt) current = undefined;
      if (!wasOpen) throw error;
      return work(await (current ??= dial()));
    }
  }

  return { use };
}
