// A folder that Troupe remembers, with how work in it is set up, checked and merged.
import { PERSON } from './profile.ts';
import { Refusal } from './refusal.ts';

/** With `auto`, approved work joins the merge queue by itself. */
export const MERGE_MODES = ['ask', 'auto'] as const;
export type MergeMode = (typeof MERGE_MODES)[number];

/** What the person decides. Commands are sealed, and run in the project's folder, or in its place in a worktree. */
export interface ProjectSettings {
  /** Makes a new worktree ready, as `npm ci` does. */
  setup: string | null;
  /** Every task's work has to pass these, and so has every merge. */
  checks: string[];
  /** Those of `checks` that run outside the sandbox. */
  unsandboxedChecks: string[];
  /** Ignored files to copy into a worktree, beside those in `.worktreeinclude`. Patterns as in `.gitignore`. */
  copy: string[];
  /** Starts the project, for a look at a task's work. */
  dev: string | null;
  /** A profile, or `me`. */
  reviewer: string | null;
  /** Where worktrees start and their work is merged. Null means the branch that is checked out. */
  branch: string | null;
  merge: MergeMode;
  /** More paths that the sandbox of a run in this project may write, and hidden ones that it may read. */
  writable: string[];
  readable: string[];
}

export interface Project extends ProjectSettings {
  name: string;
  /** A real, absolute path on this computer. It may be a subfolder of its repository. */
  path: string;
  /** The root of its git repository. Null for a plain folder, whose tasks get no worktrees. */
  repository: string | null;
  createdAt: number;
}

/** The person has chosen who sees a project's work before it is merged. Others may only name the person instead. */
export function reviewerObjection(
  project: Project | undefined,
  wanted: string | null | undefined,
): Refusal | undefined {
  if (!project?.reviewer || wanted === undefined || wanted === project.reviewer || wanted === PERSON)
    return undefined;
  return new Refusal(
    `The tasks of ${project.name} are reviewed by ${project.reviewer}. Leave the reviewer out.`,
    `${project.name} 的任务由 ${project.reviewer} 审核。请不要指定审核人。`,
  );
}

/** A project as clients get it. */
export interface ProjectView extends Project {
  /** Its folder has been moved or deleted. Its tasks wait until it is back, or the project is pointed at it. */
  missing: boolean;
  /** Its tasks that are neither done nor archived. */
  open: number;
}

/** What Troupe would make of a folder, from its lock files and scripts. */
export interface ProjectProposal extends Pick<
  Project,
  'name' | 'path' | 'repository' | 'setup' | 'checks' | 'copy' | 'dev'
> {
  /** Whether the repository has a `.worktreeinclude`. What that names is not in `copy`. */
  hasIncludeFile: boolean;
}
