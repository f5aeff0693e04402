// What is known at one point of a command line, and what has been found in it so far.
import { posix } from 'node:path';
import type { Risk } from '#shared/approvals.ts';
import { type Access, type Boundaries, riskOfAccess } from './places.ts';
import { shown, startsUnknown, UNKNOWN } from './text.ts';

export interface Finding {
  risk: Risk;
  /** The simple command or the redirection that has the risk. */
  step: string;
  path?: string;
}

export interface Judgement {
  findings: Finding[];
  /** Every simple command, with its words expanded: what the person's patterns are matched against. */
  steps: string[];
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

export function flag({ boundaries, judgement, step }: Scope, risk: Risk, path?: string): void {
  if (!boundaries.shared || !CONTAINED.has(risk))
    judgement.findings.push({ risk, step, path: path && shown(path) });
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

export function touch(scope: Scope, access: Access, ...paths: string[]): void {
  const { boundaries, cwdOtherwise } = scope;
  if (access === 'erase' && cwdOtherwise)
    touch({ ...scope, cwd: cwdOtherwise, cwdOtherwise: undefined }, access, ...paths);
  for (const given of paths.filter(Boolean)) {
    const written = locate(scope, given);
    if (written.length > PATH_MAX) continue;
    spend(scope, 10 * written.split('/').length);
    const keepsLink = (access === 'remove' || access === 'erase') && !given.endsWith('/');
    const followed = keepsLink ? posix.dirname(written) : written;
    const real =
      startsUnknown(written) || /^\/(dev|proc)\//.test(written) ? followed : boundaries.followLinks(followed);
    const path = keepsLink ? posix.join(real, posix.basename(written)) : real;
    const risk = riskOfAccess(boundaries, access, path);
    if (risk) flag(scope, risk, path);
    // Dotfiles are often links into a folder whose name says nothing.
    else if (
      written.startsWith(`${boundaries.home}/.`) &&
      riskOfAccess(boundaries, 'read', written) === 'credentials'
    ) {
      flag(scope, 'credentials', written);
    }
  }
}
