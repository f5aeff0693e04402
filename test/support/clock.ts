import { onTestFinished, vi } from 'vitest';

/** Until the test ends. Whatever is not named in `toFake` keeps real time. */
export function fakeClock(options?: Parameters<typeof vi.useFakeTimers>[0]): void {
  vi.useFakeTimers(options);
  onTestFinished(() => void vi.useRealTimers());
}
