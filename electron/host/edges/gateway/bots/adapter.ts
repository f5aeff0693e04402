// All that Troupe asks of a chat app.
import type { ChatLocation } from '#host/state/channels/bindings.ts';

export interface Access {
  /** In the order of the platform's `secrets`. */
  tokens: string[];
  baseUrl?: string;
}

export interface IncomingFile {
  name: string;
  mediaType?: string;
  size: number;
  download(this: void): Promise<Response>;
}

interface From {
  /** The same when the platform delivers it again. */
  id: string;
  place: ChatLocation;
  /** Whether it is a chat of the user and the bot alone. */
  direct: boolean;
  user: string;
  name: string;
}

/** In a group, only one that mentions the bot or replies to it; the mention is taken out. */
export interface IncomingMessage extends From {
  kind: 'message';
  text: string;
  files: IncomingFile[];
  /** The id of the message that it replies to. */
  repliesTo?: string;
}

export interface Press extends From {
  kind: 'press';
  value: string;
}

export type Update = IncomingMessage | Press;

export interface Button {
  label: string;
  value: string;
}

export interface Listener {
  connected(name: string): void;
  /** The connection is lost, and the adapter is mending it by itself. */
  reconnecting(): void;
  /** Resolves once the update is stored, and may be confirmed to the platform. */
  receive(update: Update): Promise<void>;
  /** The platform has given a chat another id. */
  moved(from: string, to: string): void;
}

export interface Failure {
  /**
   * `token` and `conflict` need the person; `refused` is about one message, and would be refused again.
   * `limited` and `passing` mend themselves.
   */
  kind: 'token' | 'conflict' | 'refused' | 'limited' | 'passing';
  /** When the platform says how long to wait. */
  waitMs?: number;
  /** The chat's new id, when its old one is why the message was refused. */
  movedTo?: string;
}

export interface Adapter {
  /** The most characters that one message may have, after `render`. */
  limit: number;
  /** Markdown in the platform's own markup. */
  render(this: void, markdown: string): string;
  /** Proves the tokens, and gives the bot's name. */
  identify(): Promise<string>;
  /** Lasts until `signal`, or until the connection is lost. */
  listen(listener: Listener, signal: AbortSignal): Promise<void>;
  /** Never with a link preview, which would fetch whatever address a model wrote, nor with a mention. Gives its id. */
  send(place: ChatLocation, markdown: string, buttons: Button[]): Promise<string>;
  /** Changes a message's words and takes its buttons away, which notifies nobody. */
  rewrite(place: ChatLocation, message: string, markdown: string): Promise<unknown>;
  sendFile(place: ChatLocation, name: string, content: Buffer): Promise<unknown>;
  typing?(place: ChatLocation): Promise<unknown>;
  classify(this: void, error: unknown): Failure;
}

export const REQUEST_TIMEOUT_MS = 120_000;

export const download = (url: string, headers?: Record<string, string>): Promise<Response> =>
  fetch(url, { headers, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });

/** A wait of nothing counts as none given, so that the caller backs off and does not ask again at once. */
export const limited = (waitMs = 0): Failure =>
  waitMs > 0 ? { kind: 'limited', waitMs } : { kind: 'limited' };

export function failureOfStatus(status: number): Failure {
  if (status === 401) return { kind: 'token' };
  if (status === 429) return limited();
  return { kind: status >= 400 && status < 500 && status !== 408 ? 'refused' : 'passing' };
}
