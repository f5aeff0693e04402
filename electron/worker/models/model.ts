import type { CallSize, Grant, Prefix, RunEnd, RunSteps } from '#shared/channel.ts';
import type { ModelFailure, ModelProgress } from '#shared/model.ts';
import type { Message, Reply } from '#shared/session.ts';

export interface ModelRequest {
  prefix: Prefix;
  messages: Message[];
}

/** The budgets' part in each request. */
export interface Budget extends Pick<RunSteps, 'meter' | 'abandon'> {
  /** Throws RunEnded when the request may not be made. */
  reserve(model: number, size: CallSize): Promise<Grant>;
}

export interface ReplyOptions {
  signal: AbortSignal;
  budget: Budget;
  /** For when more is known of the request than its length tells. */
  size?: CallSize;
  onProgress(progress: ModelProgress): void;
}

export interface Model {
  /** Rejects with a ModelError, with RunEnded, or with the signal's reason. */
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

/** The host has ended the run in the middle of a step. */
export class RunEnded extends Error {
  readonly end: RunEnd;
  constructor(end: RunEnd) {
    super(end.kind);
    this.end = end;
  }
}
