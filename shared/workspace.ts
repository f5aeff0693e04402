// A task's files, what it changed in them, and the proof that it is done.
import type { Phrase } from './refusal.ts';
import { withCommas } from './text.ts';

export const MEGABYTE = 1024 * 1024;

export const LIMITS = {
  attachmentBytes: 25 * MEGABYTE,
  /** A larger file has no diff or preview, and on another machine no version of it is kept. */
  fileBytes: 25 * MEGABYTE,
  /** What is kept of one folder: smallest files first, and what git ignores last. */
  folderBytes: 4000 * MEGABYTE,
  /** How much of that may be what git ignores. */
  ignoredBytes: 500 * MEGABYTE,
  /** A recording opens no further folder once it has this many entries. */
  folderEntries: 50_000,
  /** A larger file is not synced to or from another machine. */
  syncedBytes: 256 * MEGABYTE,
};

/** `shared` is a `dir` whose task does not wait for others that work there. */
export const WORKSPACE_KINDS = ['scratch', 'dir', 'shared', 'worktree'] as const;
export type WorkspaceKind = (typeof WORKSPACE_KINDS)[number];

/** `delivered` holds copies of artifacts that this computer could not otherwise reach. */
export const FILE_AREAS = ['workspace', 'attachments', 'delivered'] as const;
export type FileArea = (typeof FILE_AREAS)[number];

export interface TaskFile {
  area: FileArea;
  /** Inside its area, with forward slashes. */
  path: string;
  size: number;
  /** Its absolute path, when it is on this computer. */
  location: string | null;
  /** Whether the agent named it as a result. */
  artifact: boolean;
}

/** `task` is the one whose folder holds it. For a goal that is one of its tasks. */
export interface Deliverable extends TaskFile {
  task: string;
}

export interface TaskFiles {
  /** The workspace, when it is on this computer and exists. */
  folder: string | null;
  files: TaskFile[];
  /** Whether the workspace holds more than is listed. */
  more: boolean;
}

export interface CellRange {
  row: number;
  column: number;
  rows: number;
  columns: number;
}

/** The start of a sheet, with each cell as its format shows it. Positions count from 0. */
export interface SheetPreview {
  name: string;
  hidden: boolean;
  rows: { text: string; isNumber: boolean }[][];
  merges: CellRange[];
  cut: boolean;
}

export type Preview =
  | { kind: 'markdown' | 'html' | 'csv' | 'text'; text: string; cut: boolean }
  /** Slides, a notebook or an OpenDocument text as Markdown, with its pictures in Base64 by name. */
  | { kind: 'converted'; text: string; cut: boolean; pictures: Record<string, string> }
  | { kind: 'sheets'; sheets: SheetPreview[] }
  | { kind: 'docx'; data: string }
  /** `data` is Base64. */
  | { kind: 'image' | 'pdf'; mediaType: string; data: string }
  | { kind: 'binary' | 'too_large' };

/**
 * Who made a change.
 * - `agent`: it was made while one of the run's calls or checks ran.
 * - `person`: while none of its calls or background processes ran.
 * - `unsure`: either may have, as when only a background process ran.
 * - `both`: the person saved the file between two changes of the agent's. An undo goes back to what they saved.
 */
export type Author = 'agent' | 'person' | 'unsure' | 'both';

export interface ChangedFile {
  path: string;
  kind: 'added' | 'modified' | 'deleted' | 'moved';
  /** Where a moved file was. */
  from: string | null;
  by: Author;
  /** False when its earlier version could not be kept. */
  recorded: boolean;
  /** `dropped` by a clean-up, after which it can be neither shown nor undone. */
  state: 'applied' | 'undone' | 'dropped';
}

export type FileDiff =
  | { kind: 'patch'; patch: string }
  | { kind: 'same' | 'binary' | 'too_large' | 'dropped' };

/**
 * Why a file is not put back.
 * - `edited`: someone else has changed it since. `force` overrides this one, and keeps what it replaces.
 * - `blocked`: something else stands in its place, or in its folder's.
 * - `unrecorded`: the version to go back to was not kept.
 * - `damaged`: that version is missing from the store, or does not match its hash.
 */
export type ConflictReason = 'edited' | 'blocked' | 'unrecorded' | 'damaged';

export interface Conflict {
  path: string;
  reason: ConflictReason;
}

/** A file that an undo could put back, as the folder is now. */
export interface UndoChoice extends ChangedFile {
  conflict: ConflictReason | null;
  /** Whether an undo takes it unasked: it is certainly the agent's, and has no conflict. */
  ticked: boolean;
}

export interface UndoResult {
  undone: string[];
  conflicts: Conflict[];
}

export interface RedoResult {
  redone: string[];
  conflicts: Conflict[];
}

/** What one turn of a chat changed. */
export interface TurnChanges {
  /** The id of the message that began the turn. */
  turn: number;
  createdAt: number;
  /** The folder that the paths are in. */
  folder: string;
  files: ChangedFile[];
  gaps: RecordGap[];
  /** Whether it has an undo to take back. */
  canRedo: boolean;
}

export interface Check {
  command: string;
  /** `me`, or the agent that wrote it. */
  author: string;
  /** The person has marked it to run outside the sandbox. */
  unsandboxed: boolean;
  /** Its latest run. `exitCode` is null when it ran out of time. */
  result: { exitCode: number | null; output: string; ms: number } | null;
}

export type Verdict = 'passed' | 'failed' | 'unchecked';

const megabytes = (bytes: number): string => `${bytes / MEGABYTE} MB`;

/** What the record of a task's changes can lack. */
export const GAPS = {
  large_files: {
    en: `Some files were too large to record, and may not be restorable. The limits are ${megabytes(LIMITS.folderBytes)} a folder, half of the disk’s free space, and on another machine ${megabytes(LIMITS.fileBytes)} a file.`,
    zh: `部分文件太大，未能记录，可能无法恢复。上限为每个文件夹 ${megabytes(LIMITS.folderBytes)}、磁盘剩余空间的一半；在其他机器上为每个文件 ${megabytes(LIMITS.fileBytes)}。`,
  },
  large_folder: {
    en: `The folder was too large to record in full: it holds more than ${withCommas(LIMITS.folderEntries)} files.`,
    zh: `文件夹太大，未能完整记录：其中的文件超过 ${LIMITS.folderEntries} 个。`,
  },
  left_behind: {
    en: `Files over ${megabytes(LIMITS.syncedBytes)} were left on the agent’s machine.`,
    zh: `超过 ${megabytes(LIMITS.syncedBytes)} 的文件留在了智能体的机器上。`,
  },
  undelivered: {
    en: `A file or folder that the agent delivered was too large to fetch, and was left where the agent ran. The limits are ${megabytes(LIMITS.syncedBytes)} and ${withCommas(LIMITS.folderEntries)} files.`,
    zh: `智能体交付的文件或文件夹太大，未能取回，留在了它的运行环境中。上限为 ${megabytes(LIMITS.syncedBytes)}、${LIMITS.folderEntries} 个文件。`,
  },
  imported: {
    en: 'It was imported, so the files that it changed before then are not listed.',
    zh: '它是导入的，因此未列出它在导入之前改动的文件。',
  },
  lost: {
    en: 'Its copy on the agent’s machine was gone before it could be fetched, so that run’s last changes are lost.',
    zh: '智能体机器上的副本在取回之前已经消失，那次运行最后的改动已丢失。',
  },
  unreachable: {
    en: 'The workspace was out of reach when a run ended, so its last changes may be missing.',
    zh: '一次运行结束时无法访问工作区，最后的改动可能没有记录。',
  },
} satisfies Record<string, Phrase>;

export type RecordGap = keyof typeof GAPS;

/** Nothing went wrong with the record of a task that ran elsewhere. */
export const isAlarming = (gap: RecordGap): boolean => gap !== 'imported';

export interface PullRequest {
  /** Null for a remote that has no web address, such as a folder. */
  url: string | null;
  /** False when the branch was only pushed, and `url` is the page on which to open one. */
  opened: boolean;
}

/** What Troupe saw for itself. No agent writes any of it. */
export interface Receipt {
  verdict: Verdict;
  checks: Check[];
  artifacts: string[];
  /** Without those that only the person changed. */
  files: ChangedFile[];
  gaps: RecordGap[];
  /** Whether it has an undo to take back. */
  canRedo: boolean;
  /** The git branch of a worktree task. */
  branch: { name: string; repository: string; mergedInto: string | null } | null;
  /** Set once its branch has been pushed. */
  pullRequest: PullRequest | null;
  /** The time that its runs took together. */
  ms: number;
  tokens: number;
  /** In US dollars; null when a model's price is unknown. */
  cost: number | null;
}
