// A wire format turns a request into one streamed HTTP call. Timers, retries and fallbacks are not its business.
import type { ModelEndpoint, Usage } from '#shared/model.ts';
import type { Reply } from '#shared/session.ts';
import type { ModelRequest } from './model.ts';
import type { TunedEndpoint } from './quirks.ts';

export interface Listener {
  signal: AbortSignal;
  /** Any output of the model. `silent` is output with nothing to show yet, such as a call's arguments. */
  heard(kind: 'text' | 'reasoning' | 'silent', delta?: string): void;
  /** Shows output that has been heard already. */
  show: (kind: 'text' | 'reasoning', delta: string) => void;
  /** The provider's counts so far, which stand even if the reply then fails. */
  counted(usage: Usage): void;
  /** Awaited after each event. Rejects when the reply has grown past what the caps have left. */
  withinBudget(): Promise<void>;
}

export type WireReply = Omit<Reply, 'provider' | 'model'>;

export type Address = Pick<ModelEndpoint, 'baseUrl' | 'apiKey'>;

export interface Wire {
  reply(endpoint: TunedEndpoint, request: ModelRequest, listener: Listener): Promise<WireReply>;
  list(endpoint: Address, signal: AbortSignal): Promise<string[]>;
}

/** A call that went wrong with no HTTP error to show for it. */
export class WireFault extends Error {
  readonly kind:
    | 'cut'
    | 'over_budget'
    | 'stalled'
    | 'filtered'
    | 'unfinished'
    | 'empty'
    | 'truncated'
    | 'not_an_api'
    | 'redirected'
    | 'bad_url'
    | 'bad_key';

  constructor(kind: WireFault['kind'], detail = '') {
    super(detail);
    this.kind = kind;
  }
}

/** An error that came inside a 200 answer, in the shape of the SDKs' HTTP errors. */
export const inBandError = (error: unknown): Error =>
  Object.assign(new Error('The stream failed.'), { error });
