// All of a task's changes at once, since its start or since a round. A folder's come from the store, a worktree's from git.
import type { Round } from '#host/state/board/reviewed-round.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import {
  type BranchDiff,
  branchDiffOf,
  type BranchFile,
  branchFilesOf,
} from '#host/state/changes/branches.ts';
import { type Change, changesOf, filesOf } from '#host/state/changes/changes.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { contentOfSide, filesBetween } from '#host/workspaces/git/diff.ts';
import type { Git } from '#host/workspaces/git/git.ts';
import { hunksBetween } from '#host/workspaces/git/patches.ts';
import type { Side } from '#shared/review.ts';
import type { ChangedFile, FileDiff } from '#shared/workspace.ts';
import { hasWorktree, inRepositoryOf, refreshBranch } from './branch.ts';
import { asPatch, type Contents, contentsOf, diffOfChange, namesOf, patchBetween, sidesOf } from './diff.ts';

export interface Compared {
  file: ChangedFile;
  versions: Record<Side, string>;
  executable: boolean | undefined;
  contents(): Promise<Contents>;
  diff(): Promise<FileDiff>;
}

interface Scope {
  since?: Round;
  /** Default: every changed file. */
  paths?: string[];
}

const isAmong = (paths?: string[]): ((file: { path: string }) => boolean) => {
  const wanted = paths && new Set(paths);
  return ({ path }) => wanted?.has(path) ?? true;
};

/** Whether a file can be run now, if that has changed. A mode is missing on the side that has no such file. */
function executableNow(...modes: (number | undefined)[]): boolean | undefined {
  const [was, is] = modes.map((mode) => (mode === undefined ? undefined : (mode & 0o100) !== 0));
  return was === undefined || was === is ? undefined : is;
}

function inFolder({ board, home }: WorkspacesContext, task: string, { since, paths }: Scope): Compared[] {
  const changes = changesOf(board, task, since?.run).filter(({ by }) => by !== 'person');
  const byPath = new Map(changes.map((change) => [change.path, change]));
  return filesOf(changes)
    .filter(isAmong(paths))
    .map((file) => {
      const change = byPath.get(file.path) as Change;
      const [old = '', current = ''] = sidesOf(change).map((entry) => entry?.hash ?? entry?.stamp);
      return {
        file,
        versions: { old, new: current },
        executable: executableNow(...sidesOf(change).map((entry) => entry?.mode)),
        contents: () => contentsOf(home, change),
        diff: async () => (file.kind === 'moved' ? { kind: 'same' } : diffOfChange(home, change)),
      };
    });
}

/** Leaves out what the branch has taken in from its target since: that is not the agent's work. */
async function sinceCommit(git: Git, now: BranchDiff, commit: string): Promise<BranchDiff> {
  const forkedAt = (await git.ask('merge-base', commit, now.base)) ?? now.base;
  // With a conflict the resolution is new, and it is read best against the file that was reviewed.
  const replayed =
    forkedAt === now.base ? null : await git.ask('merge-tree', '--write-tree', now.base, commit);
  const range = { base: replayed ?? commit, head: now.head };
  const [then, files] = await Promise.all([
    filesBetween(git, { base: forkedAt, head: commit }),
    filesBetween(git, range),
  ]);
  const own = new Set([...then, ...now.files].flatMap(({ path, from }) => [path, from ?? path]));
  return { ...range, files: files.filter(({ path }) => own.has(path)) };
}

/** To git, text in UTF-16 is binary too. Telling them apart takes commands for each file, so only so many are read. */
const MOST_BINARIES_READ = 20;

function onBranch(
  git: Git,
  range: BranchDiff,
  files: (BranchFile & Partial<Pick<ChangedFile, 'state'>>)[],
): Compared[] {
  let batch: ReturnType<typeof hunksBetween> | undefined;
  let binaries = 0;
  return files.map((file) => {
    const { path, kind, from, before, after, state = 'applied' } = file;
    const paths = [before && (from ?? path), after && path] as const;
    async function contents(): Promise<Contents> {
      const [old, current] = await Promise.all([contentOfSide(git, before), contentOfSide(git, after)]);
      return typeof old === 'string' ? old : typeof current === 'string' ? current : [old, current];
    }
    async function diff(): Promise<FileDiff> {
      if (before?.id === after?.id) return { kind: 'same' };
      const found = (await (batch ??= hunksBetween(git, range, files)))(file);
      if (typeof found === 'object')
        return asPatch(`--- ${namesOf(...paths).join('\n+++ ')}\n${found.hunks}`);
      if (found === 'binary' && ++binaries > MOST_BINARIES_READ) return { kind: 'binary' };
      const read = await contents();
      return typeof read === 'string' ? { kind: read } : patchBetween(...paths, ...read);
    }
    return {
      file: { path, kind, from, state, by: 'agent', recorded: true },
      versions: { old: before?.id ?? '', new: after?.id ?? '' },
      executable: executableNow(
        ...[before, after].map((side) => (side ? parseInt(side.mode, 8) : undefined)),
      ),
      contents,
      diff,
    };
  });
}

/** The files can be read only until `work` is done. */
export async function withComparison<T>(
  host: WorkspacesContext,
  card: TaskRow,
  scope: Scope,
  work: (files: Compared[]) => Promise<T>,
): Promise<T> {
  // Some files are asked for as they were last listed.
  if (!scope.paths || !branchDiffOf(host.board, card.id)) await refreshBranch(host, card);
  const whole = branchDiffOf(host.board, card.id);
  if (!whole || !hasWorktree(card)) return work(inFolder(host, card.id, scope));
  const all = branchFilesOf(host.board, card.id) ?? [];
  return inRepositoryOf(host, card, async ({ git }) => {
    const newer = scope.since?.commit && (await sinceCommit(git, whole, scope.since.commit));
    return work(onBranch(git, newer || whole, (newer ? newer.files : all).filter(isAmong(scope.paths))));
  });
}
