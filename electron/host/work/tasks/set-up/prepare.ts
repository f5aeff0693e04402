// Makes any worktree ready for work, with no model: the person's ignored files, its submodules, its project's set-up.
import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { withBackend } from '#backends/index.ts';
import type { WorkContext } from '#host/work/context.ts';
import { copyIgnored, maskCopies } from '#host/workspaces/git/copy-ignored.ts';
import { fetchSubmodules } from '#host/workspaces/git/submodules.ts';
import { readNote, type Tree, writeNote } from '#host/workspaces/git/tree.ts';
import { type Repository, treeAt } from '#host/workspaces/git/worktree.ts';
import { isHiddenFromAgents } from '#host/workspaces/sandbox/policy.ts';
import { backendSpec, type BackendTarget, workingFolder } from '#host/workspaces/targets/target.ts';
import { machineName } from '#shared/backends.ts';
import type { Project } from '#shared/project.ts';
import { paragraphs } from '#shared/text.ts';
import type { Check } from '#shared/workspace.ts';
import { runChecks } from '../checks/run-checks.ts';

/** The files that say what a set-up installs. Not every project has a lock file, so manifests count too. */
const DEPENDENCIES = [
  '*.lock *.lockb *.lockfile *-lock.json *-lock.yaml *.lock.json npm-shrinkwrap.json package.json .npmrc *.patch',
  'requirements*.txt pyproject.toml setup.py Pipfile environment.yml go.mod go.sum Cargo.toml Gemfile composer.json',
  'pom.xml *.gradle *.gradle.kts *.csproj Package.resolved .tool-versions .nvmrc .python-version .gitmodules',
].flatMap((names) => names.split(' ').map((name) => `:(glob)**/${name}`));

export interface Preparation {
  repository: Repository;
  project: Pick<Project, 'setup' | 'copy'> | undefined;
  /** Confined, with the worktree as its workspace. `inWorktree` gives it its folder and port. */
  target: BackendTarget;
  /** Of the set-up's processes, so that they can be found after a crash. */
  scope?: string;
  /** Ends the set-up, which then counts as not done. */
  signal?: AbortSignal;
  /** For a run that only looks at the work, and whose worktree is set up as its agent left it. */
  onlyIfNew?: boolean;
  onStart?(this: void, command: string): void;
}

export interface Prepared {
  failure?: Pick<Check, 'command' | 'result'> & {
    /** An earlier set-up of this worktree succeeded. */ isAgain: boolean;
  };
  /** What an agent has to be told. */
  warning?: string;
}

/** Changes when the set-up has to run again. The script that it names counts as part of it. */
async function digestOf(
  { git, folder }: Tree,
  command: string,
  target: BackendTarget,
  copied: unknown,
): Promise<string> {
  const scripts = (command.match(/[\w./-]+\.\w+|[\w.-]+\/[\w./-]+/g) ?? [])
    .map((word) => posix.relative(folder, posix.resolve(workingFolder(target), word)))
    .filter((path) => path && !path.startsWith('..'))
    .map((path) => `:(literal)${path}`);
  const files = await git.must('ls-files', '--stage', '--', ...DEPENDENCIES, ...scripts);
  return hash(
    'sha256',
    JSON.stringify([command, workingFolder(target), machineName(target.settings), copied, files]),
  );
}

export async function prepareWorktree(host: WorkContext, preparation: Preparation): Promise<Prepared> {
  const { repository, project, target, scope, signal, onlyIfNew, onStart } = preparation;
  const tree = treeAt(repository, target.workspace);
  const copied = await copyIgnored(repository, tree, {
    patterns: project?.copy ?? [],
    subfolder: target.folder ? posix.relative(target.workspace, target.folder) : null,
    isHidden: (path) => isHiddenFromAgents(host.home, path),
  });
  await maskCopies(host.profiles, tree);
  const warning = paragraphs(...(await fetchSubmodules(tree, repository, signal))) || undefined;
  const command = project?.setup;
  if (!command) return { warning };

  const [digest, last] = await Promise.all([
    digestOf(tree, command, target, copied),
    readNote(tree, 'set-up'),
  ]);
  if (last === digest || (last && onlyIfNew)) return { warning };
  // What it has installed so far no longer fits the earlier files either.
  if (last) await writeNote(tree, 'set-up', 'unfinished');
  onStart?.(command);
  const [failure] = await withBackend(backendSpec(host.profiles, target, { scope }), (backend) =>
    runChecks(host.profiles, () => backend, workingFolder(target), [{ command }], { signal }),
  );
  if (!failure && !signal?.aborted) await writeNote(tree, 'set-up', digest);
  return { warning, failure: failure && { ...failure, isAgain: last !== undefined } };
}
