import type { Prefix } from '#shared/channel.ts';
import type { ModelFailure, ModelProgress } from '#shared/model.ts';
import type { Message, Reply } from '#shared/session.ts';

export interface ModelRequest {
  prefix: Prefix;
  messages: Message[];
}

export interface ReplyOptions {
  signal: AbortSignal;
  /** Keeps this one reply shorter than the model's settings do. */
  maxTokens?: number;
  onProgress(progress: ModelProgress): void;
}

export interface Model {
  /** Rejects with a ModelError, or with the signal's reason. */
  reply(request: ModelRequest, options: ReplyOptions): Promise<Reply>;
}

export class ModelError extends Error {
  readonly failure: ModelFailure;

  constructor(failure: ModelFailure) {
    super(failure.message.en);
    this.name = 'ModelError';
    this.failure = failure;
  }
}
