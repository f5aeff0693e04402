import type { Workers } from '#host/base/workers/pool.ts';
import type { HostEvent } from '#shared/api/events.ts';

/** The host as its lowest layer knows it. Each layer's context adds what that layer owns to the one below. */
export interface BaseContext {
  home: string;
  workers: Workers;
  /** The host is on its way out. Nothing starts. */
  leaving: boolean;
  emit(this: void, event: HostEvent): void;
  /** Logs an error that no caller is waiting to hear of. */
  fault(this: void, error: unknown): void;
}
