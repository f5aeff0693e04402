const PACE_MS = 300;

export interface Paced {
  /** However often this is called, the work is done a few times a second at most, and once after the last call. */
  soon(): void;
  cancel(): void;
}

/** For showing a running command's output. */
export function paced(work: () => void): Paced {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function cancel(): void {
    clearTimeout(timer);
    timer = undefined;
  }
  return {
    soon() {
      timer ??= setTimeout(() => {
        cancel();
        work();
      }, PACE_MS);
    },
    cancel,
  };
}
