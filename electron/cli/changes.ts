// What the `diff`, `undo` and `redo` verbs of a task and of a chat have in common.
import type { Command } from 'commander';
import { severalAtOnce } from '#host/base/utils/several.ts';
import type {
  ChangedFile,
  Conflict,
  ConflictReason,
  FileDiff,
  RedoResult,
  UndoResult,
} from '#shared/workspace.ts';
import type { Cli } from './action.ts';
import { oneLine } from './output.ts';

export interface ConflictFlags {
  skipConflicts?: boolean;
  force?: boolean;
}

const NO_PATCH: Record<Exclude<FileDiff['kind'], 'patch'>, string> = {
  same: '',
  binary: 'It is not text.',
  too_large: 'It is too large to show.',
  dropped: 'Its versions have been cleaned up.',
};

const CONFLICTS: Record<ConflictReason, string> = {
  edited: 'has been changed since',
  blocked: 'has something in its place that cannot be replaced',
  damaged: 'has a damaged copy in the store',
  unrecorded: 'was too large to record',
};

const AUTHORS: Record<ChangedFile['by'], string> = {
  agent: '',
  person: 'yours',
  unsure: 'may be yours',
  both: 'you edited it too',
};

export function fileLine({ kind, path, from, recorded, state, by }: ChangedFile): string {
  const notes = [!recorded && 'too large to record', AUTHORS[by], state === 'undone' && 'undone'].filter(
    Boolean,
  );
  return oneLine(
    `${kind} ${from ? `${from} → ` : ''}${path}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`,
  );
}

type Shown = ChangedFile & { diff?: FileDiff };

export async function withDiffs(
  files: ChangedFile[],
  diffOf: (path: string) => Promise<FileDiff>,
): Promise<Shown[]> {
  const diffs = files.map((file): Shown => ({ ...file }));
  await severalAtOnce(diffs, async (file) => {
    file.diff = file.kind === 'moved' ? { kind: 'same' } : await diffOf(file.path);
  });
  return diffs;
}

function diffText({ diff, ...file }: Shown): string {
  if (!diff) return fileLine(file);
  return diff.kind === 'patch'
    ? diff.patch.replace(/\n$/, '')
    : `${fileLine(file)}. ${NO_PATCH[diff.kind]}`.trim();
}

export const filesText = (files: Shown[]): string => files.map(diffText).join('\n');

const conflictText = ({ path, reason }: Conflict): string => `${path} ${CONFLICTS[reason]}`;

/** `unsure` are the files that an undo left because they may be the person's. */
export function printOutcome(
  cli: Cli,
  result: UndoResult | RedoResult,
  flags: ConflictFlags,
  unsure: ChangedFile[] = [],
): void {
  const { conflicts } = result;
  const [verb, label, paths] =
    'undone' in result ? ['undo', 'Undone', result.undone] : ['redo', 'Redone', result.redone];
  if (conflicts.length > 0 && paths.length === 0 && !flags.skipConflicts) {
    const force = conflicts.some(({ reason }) => reason === 'edited')
      ? ' To replace what was changed, add --force: a copy is kept.'
      : '';
    throw new Error(
      `Nothing was ${label.toLowerCase()}: ${conflicts.map(conflictText).join('; ')}. To ${verb} the rest, add --skip-conflicts.${force}`,
    );
  }
  const lines = [
    ...paths.map((path) => `${label}: ${path}`),
    ...conflicts.map((it) => `Left: ${conflictText(it)}`),
    ...unsure.map(({ path }) => `Left: ${path} may be your own work. Name it to undo it.`),
  ];
  cli.print(result, lines.join('\n') || 'No file had to be put back.');
}

export const unsureAmong = (files: ChangedFile[]): ChangedFile[] =>
  files.filter(({ by, state }) => by === 'unsure' && state === 'applied');

export const withConflictFlags = (command: Command): Command =>
  command
    .option('--skip-conflicts', 'leave files that have changed since, and do the rest')
    .option('--force', 'replace files that have changed since; a copy of each is kept');
