// What a sandbox changes about a call's risks: some it contains, and some cannot be taken inside it.
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { isShadowed } from '#backends/sandbox/own-temp.ts';
import { realPath } from '#host/base/files/paths.ts';
import { mayBeGiven } from '#host/workspaces/sandbox/policy.ts';
import type { RunSandbox } from '#host/workspaces/targets/target.ts';
import type { Risk } from '#shared/approvals.ts';
import { isPrivate, isWithin, type PathNeed, permits, ruleFor } from '#shared/sandbox.ts';
import type { Finding } from './classify/scope.ts';

/** `contained` needs no approval. After a yes, `inside` runs in the sandbox, and `outside` has to leave it. */
export type Containment = 'contained' | 'inside' | 'outside';

/** They work only with credentials or rights that the sandbox keeps back. */
const NEEDS_OUTSIDE = new Set<Risk>(['sudo', 'system', 'push', 'service', 'credentials', 'outside']);
const CLIENT_OF_OUTSIDE = /^(docker|podman|kubectl)\b/;
/** In a sandbox these see only the run's own processes. */
const ENDS_PROCESSES = /(^|[ /])(kill|killall5?|pkill)( |$)/;

const needOf = ({ path, access }: Finding): PathNeed | undefined =>
  path?.startsWith('/') && access ? { path, access: access === 'read' ? 'read' : 'write' } : undefined;

/** `isRecorded`: undo can put back every file of the workspace that is not a cache or git's own. */
export function containmentOf(policy: RunSandbox, finding: Finding, isRecorded: boolean): Containment {
  const { risk, step, path, access, restorable, elsewhere } = finding;
  if (elsewhere || CLIENT_OF_OUTSIDE.test(step)) return 'outside';
  if (restorable || (risk === 'system' && ENDS_PROCESSES.test(step))) return 'contained';
  // What undo could not restore is read-only inside, where a yes would change nothing.
  if (risk === 'irreversible' && path && !permits(policy, { path, access: 'write' })) return 'outside';
  const need = needOf(finding);
  if (need) {
    if (isPrivate(policy, need.path)) return isShadowed(policy, need.path) ? 'outside' : 'contained';
    if (!permits(policy, need)) return 'outside';
    return risk === 'delete' || (risk === 'credentials' && !ruleFor(policy.rules, need.path).listed)
      ? 'inside'
      : 'contained';
  }
  // These can do no more than a script can. What they would destroy for good has a finding of its own.
  if (risk === 'unclear' || risk === 'discard' || (risk === 'delete' && access))
    return isRecorded ? 'contained' : 'inside';
  // The sandbox's socket to Troupe only reads.
  if (risk === 'troupe') return 'contained';
  // A copy to another machine has a path, and no access to this one.
  return NEEDS_OUTSIDE.has(risk) || (risk === 'delete' && path) ? 'outside' : 'inside';
}

/** The folder to allow so that `path` can be written: never the whole home folder, or the whole disk. */
function folderToWrite(path: string): string | undefined {
  const isTooWide = (folder: string): boolean => isWithin(folder, realPath(homedir()));
  const isFolder = (it: string): boolean => existsSync(it) && statSync(it).isDirectory();
  let folder = isFolder(path) ? path : dirname(path);
  while (!existsSync(folder) && !isTooWide(dirname(folder))) folder = dirname(folder);
  return isTooWide(folder) ? undefined : folder;
}

/** The paths whose standing approval would let a call work inside. None, unless all that it lacks can be given. */
export function pathsToOffer(
  home: string,
  policy: RunSandbox,
  lacking: (PathNeed | undefined)[],
): PathNeed[] {
  const offers = lacking.map((need): PathNeed | undefined => {
    if (!need || /[*?…]/.test(need.path) || !mayBeGiven(home, need.path)) return undefined;
    if (need.access === 'read') return existsSync(need.path) ? need : undefined;
    const path = folderToWrite(need.path);
    // Writing a hidden path, or one that is guarded inside a writable folder, is approved a command at a time.
    const isPlain =
      path &&
      (isShadowed(policy, path) || permits(policy, { ...need, access: 'read' })) &&
      !permits(policy, { path, access: 'write' });
    return isPlain ? { path, access: 'write' } : undefined;
  });
  const all = offers.filter((offer) => offer !== undefined);
  return all.length === offers.length
    ? [...new Map(all.map((it) => [`${it.access} ${it.path}`, it])).values()]
    : [];
}

/** What a finding lacks, if a path is all that it lacks. */
export const lackOf = (finding: Finding): PathNeed | undefined =>
  finding.elsewhere || finding.risk === 'delete' ? undefined : needOf(finding);
