// The contracts between a run and its subagents. Each value is frozen when it is made, and never changes.
import type { Spending } from './api/usage.ts';
import type { Phrase } from './refusal.ts';

/** Of a launch request's goal and context, and of a result's summary. */
export const MOST_CHARACTERS = 32_000;

/** Every state of a subagent, with those that it may move to. One with none is final. */
const NEXT_STATES = {
  PENDING: ['STARTING', 'CANCELLED', 'INTERRUPTED'],
  STARTING: ['RUNNING', 'FAILED', 'INTERRUPTED', 'CANCEL_REQUESTED', 'CANCELLED'],
  RUNNING: ['SUCCEEDED', 'FAILED', 'INTERRUPTED', 'CANCEL_REQUESTED', 'CANCELLED'],
  CANCEL_REQUESTED: ['CANCELLED'],
  SUCCEEDED: [],
  FAILED: [],
  INTERRUPTED: [],
  CANCELLED: [],
  UNKNOWN: [],
} as const;

export type SubagentState = keyof typeof NEXT_STATES;

export const mayBecome = (from: SubagentState, to: SubagentState): boolean =>
  NEXT_STATES[from].some((state) => state === to);

export const isOpen = ({ state }: { state: SubagentState }): boolean => NEXT_STATES[state].length > 0;

export const SUBAGENT_ROLES = ['leaf', 'orchestrator'] as const;

export interface LaunchRequest {
  readonly goal: string;
  readonly context: string;
  readonly role: (typeof SUBAGENT_ROLES)[number];
  /** Null means all of its parent's. */
  readonly toolsets: readonly string[] | null;
  readonly blockedTools: readonly string[];
  /** Seconds. */
  readonly timeout: number;
  /** A parent's requests with one id are one subagent. */
  readonly correlationId: string;
}

export interface Handle {
  /** Also the id of its session. */
  readonly id: string;
  /** 1 for the child of a chat or a task. */
  readonly depth: number;
  readonly provider: string;
  readonly model: string;
}

export interface SubagentResult {
  /** Its own last words. Nobody has checked them. */
  readonly summary: string;
  /** The JSON that it ended with, if any. */
  readonly payload: unknown;
  /** What the runtime saw it, or its own subagents, write with the file tools. */
  readonly files: readonly string[];
  readonly usage: Spending;
  readonly error: Phrase | null;
}

export interface Subagent extends Handle {
  /** The session that launched it. */
  readonly parent: string;
  readonly state: SubagentState;
  /** It has begun, and stands still until a person answers or its parent goes on. */
  readonly paused: boolean;
  readonly request: LaunchRequest;
  readonly result: SubagentResult | null;
  /** So far, with that of its own subagents. */
  readonly usage: Spending;
  readonly createdAt: number;
  readonly endedAt: number | null;
}

export interface UnknownSubagent {
  readonly id: string;
  readonly state: 'UNKNOWN';
}
