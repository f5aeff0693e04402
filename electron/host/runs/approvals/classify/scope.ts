// What is known at one point of a command line, and what has been found in it so far.
import { posix } from 'node:path';
import type { Risk } from '#shared/approvals.ts';
import { under } from '#shared/sandbox.ts';
import { type Access, type Boundaries, riskOfAccess } from './places.ts';
import { shown, startsUnknown, UNKNOWN } from './text.ts';

export interface Finding {
  risk: Risk;
  /** The simple command or the redirection that has the risk. */
  step: string;
  path?: string;
  access?: Access;
  /** It is on a machine that the command line reaches. */
  elsewhere?: true;
  /** Whether undo would put back all that the step does. False until `weighLosses` has found that it would. */
  restorable: boolean;
}

/**
 * How much a step destroys at a path: the file there, if it is one; every file below it that is not git's own; or
 * everything.
 */
export type Reach = 'file' | 'files' | 'tree';

/** What a step would remove or overwrite, if it exists. */
export interface Target {
  step: string;
  /** Inside the workspace, or null for one outside it. It may be a pattern, and have unknown parts. */
  path: string | null;
  reach: Reach;
  /** Its last name is looked for at any depth, as `find` does. */
  anyDepth: boolean;
  /** The absolute path of what is copied over it: only what has a namesake there is overwritten. */
  source?: string;
}

export interface Judgement {
  findings: Finding[];
  targets: Target[];
  /** Every simple command, with its words expanded: what the person's patterns are matched against. */
  steps: string[];
  /** It sets a variable, such as PATH, so its steps alone do not tell which programs run. */
  setsVariables?: true;
}

export interface Scope {
  boundaries: Boundaries;
  cwd: string;
  /** Where the shell still is if a `cd` has failed that nothing checked. */
  cwdOtherwise?: string;
  variables: Map<string, string>;
  step: string;
  /** What the command line itself has written, by path. */
  files: Map<string, string>;
  /** The paths in listings that stand for a name at any depth. */
  searched: Set<string>;
  judgement: Judgement;
  /** Shared by every subshell. */
  effort: { left: number };
  /** Judges shell code, and gives what it prints. */
  runScript: (scope: Scope, source: string, input: string) => string;
}

/** For a subshell, whose `cd` and variables end with it. */
export const forked = (scope: Scope): Scope => ({ ...scope, variables: new Map(scope.variables) });

const PATH_MAX = 4096;

/** These end with the container. */
const CONTAINED = new Set<Risk>(['sudo', 'system', 'download']);

export function flag(
  { boundaries, judgement, step }: Scope,
  risk: Risk,
  path?: string,
  access?: Access,
): void {
  if (!boundaries.shared || !CONTAINED.has(risk))
    judgement.findings.push({
      risk,
      step,
      path: path && shown(path),
      access,
      elsewhere: boundaries.isReached,
      restorable: false,
    });
}

/** Loops multiply, and the host must not stall on them. A unit is about a microsecond's work. */
export function spend({ effort }: Scope, units: number): void {
  effort.left -= units;
  if (effort.left < 0) throw new RangeError('The command is too involved to follow.');
}

export function beginStep(scope: Scope, words: string[]): void {
  scope.step = shown(words.join(' '));
  scope.judgement.steps.push(scope.step);
}

export function locate({ cwd, boundaries }: Pick<Scope, 'cwd' | 'boundaries'>, given: string): string {
  // With an ending and no folder, as in "$name.txt", the unknown part is a file's name.
  if (startsUnknown(given) && !/^.[^/]*\.\w+$/.test(given)) return given;
  const path = given.replace(/^~(?=\/|$)/, () => boundaries.home);
  return startsUnknown(cwd) && !path.startsWith('/') ? `${UNKNOWN}/${path}` : posix.resolve(cwd, path);
}

/** Where a path leads. What removes a link does not follow it. */
function realPath({ boundaries }: Scope, written: string, keepsLink: boolean): string {
  const followed = keepsLink ? posix.dirname(written) : written;
  const real =
    startsUnknown(written) || /^\/(dev|proc)\//.test(written) ? followed : boundaries.followLinks(followed);
  return keepsLink ? posix.join(real, posix.basename(written)) : real;
}

/** Notes what would be lost at a path. Whether that asks depends on what is there, which is looked up afterwards. */
export function destroy(
  scope: Scope,
  reach: Reach,
  given: string,
  { keepsLink = false, source }: { keepsLink?: boolean; source?: string } = {},
): void {
  const written = locate(scope, given);
  if (!given || written.length > PATH_MAX) return;
  spend(scope, 10);
  // A path that is worked out at run time is most likely somewhere in the workspace.
  const { workspace } = scope.boundaries;
  const isVague = startsUnknown(written);
  scope.judgement.targets.push({
    step: scope.step,
    path: isVague
      ? `${UNKNOWN}${posix.basename(written)}`
      : under(workspace, realPath(scope, written, keepsLink)),
    reach,
    anyDepth: isVague || posix.basename(written) === UNKNOWN || scope.searched.has(written),
    source: source && locate(scope, source),
  });
}

/** Writes in place of what the files held, where a plain `write` adds to them or makes them. */
export function overwrite(scope: Scope, ...paths: string[]): void {
  touch(scope, 'write', ...paths);
  for (const path of paths) destroy(scope, 'file', path);
}

/** Undo puts back what was moved from its kept versions, so a move needs those as much as a removal does. */
export function moveAway(scope: Scope, ...paths: string[]): void {
  touch(scope, 'remove', ...paths);
  for (const path of paths) destroy(scope, 'tree', path, { keepsLink: true });
}

export function touch(scope: Scope, access: Access, ...paths: string[]): void {
  const { boundaries, cwdOtherwise } = scope;
  if (access === 'erase' && cwdOtherwise)
    touch({ ...scope, cwd: cwdOtherwise, cwdOtherwise: undefined }, access, ...paths);
  for (const given of paths.filter(Boolean)) {
    const written = locate(scope, given);
    if (written.length > PATH_MAX) continue;
    spend(scope, 10 * written.split('/').length);
    const keepsLink = (access === 'remove' || access === 'erase') && !given.endsWith('/');
    const path = realPath(scope, written, keepsLink);
    if (access === 'remove' || access === 'erase')
      destroy(scope, access === 'erase' ? 'tree' : 'file', given, { keepsLink });
    const risk = riskOfAccess(boundaries, access, path);
    if (risk) flag(scope, risk, path, access);
    // Dotfiles are often links into a folder whose name says nothing.
    else if (
      written.startsWith(`${boundaries.home}/.`) &&
      riskOfAccess(boundaries, 'read', written) === 'credentials'
    ) {
      flag(scope, 'credentials', path, access);
    }
  }
}
