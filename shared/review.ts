// Reading a task's work closely, commenting on it, trying it out, and offering it as a pull request.
import type { Phrase } from './refusal.ts';
import type { ChangedFile, FileDiff, PullRequest, RecordGap } from './workspace.ts';

/** A file's lines before the change, or after it. */
export const SIDES = ['old', 'new'] as const;
export type Side = (typeof SIDES)[number];

export interface ReviewedFile extends ChangedFile {
  /** Null when the answer had no room left for it. */
  diff: FileDiff | null;
  /** Each is equal for equal content. */
  versions: Record<Side, string>;
  /** Set only where that has changed. */
  executable?: boolean;
  /** Whether a secret in it is shown as a mask. */
  masked: boolean;
}

export interface ReviewedChanges {
  files: ReviewedFile[];
  gaps: RecordGap[];
  /** Whether the person has sent an earlier round back, so that what is new since can be shown. */
  hasEarlierRound: boolean;
}

/** A project's dev command, in one task's workspace. */
export type DevServer = { command: string; output: string } & (
  | { state: 'starting' }
  | { state: 'ready'; url: string }
  /** `exitCode` is null when it could not start, or was lost. */
  | { state: 'ended'; exitCode: number | null }
);

export interface Pushed extends PullRequest {
  branch: string;
  remote: string;
  /** Why none was opened, when `gh` or `glab` was there to try. */
  problem: Phrase | null;
}
