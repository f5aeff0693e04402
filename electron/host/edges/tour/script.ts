// What a script sees and answers, whichever wire format the client speaks.
import type { Usage } from '#shared/model.ts';

export interface ScriptedMessage {
  role: 'user' | 'assistant' | 'tool';
  /** Without the time and the budget, which differ from run to run. They are in the request's `raw`. */
  text: string;
  calls?: { name: string; arguments: string }[];
}

export interface ScriptedRequest {
  key: string | null;
  model: string;
  system: string;
  messages: ScriptedMessage[];
  tools: string[];
  /** How many assistant turns the conversation has so far. */
  step: number;
  path: string;
  body: unknown;
  raw: string;
  /** Resolves when the answer has ended or the client has gone. */
  closed: Promise<void>;
}

export type Tokens = Pick<Usage, 'inputTokens' | 'cachedTokens' | 'outputTokens'> & {
  /** Reported over Chat Completions only, as OpenRouter does. */
  cost?: number;
};

/** An answer that never finishes: it goes silent, breaks the connection, or ends the stream as if all were well. */
export type Fault = 'hang' | 'reset' | 'cut';

export interface Speech {
  text?: string;
  reasoning?: string;
  /** A string in `args` is sent as it is, so it need not be JSON. */
  calls?: { name: string; args: unknown }[];
  /** Estimated from the lengths when left out. */
  usage?: Partial<Tokens>;
  /** Milliseconds between words. Without it, each part is sent whole. */
  pace?: number;
  /** Strikes after the text, or in the middle of the last call's arguments. */
  fault?: Fault;
}

export type Turn =
  | string
  | Speech
  | { status: number; body?: unknown; headers?: Record<string, string> }
  /** Each object is one event's data; a string goes on the wire as it is. Nothing is added, not even `[DONE]`. */
  | { chunks: unknown[]; pace?: number; fault?: Fault };

export type Script = (request: ScriptedRequest) => Turn | Promise<Turn>;
