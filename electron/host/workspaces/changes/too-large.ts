// What undo could not bring back is read-only in the sandbox, so that no script destroys it unasked.
import { dirname, join } from 'node:path';
import { realPath } from '#host/base/files/paths.ts';
import { repositoryAt } from '#host/state/changes/entry.ts';
import { BUILD_OUTPUT } from '#host/workspaces/folders/folder.ts';
import type { BackendTarget } from '#host/workspaces/targets/target.ts';
import { ruleFor } from '#shared/sandbox.ts';
import type { Unrestorable } from './restorable.ts';

/** Each takes a mount, which slows the sandbox's start. */
const MOST_PATHS = 300;

/** The folders with the most of these stand in for them, and as a last resort the whole workspace. */
function fewer(paths: string[]): string[] {
  if (paths.length <= MOST_PATHS) return paths;
  const groups = [...Map.groupBy(paths, (path) => dirname(path))].filter(([folder]) => folder !== '.');
  if (groups.length === 0) return ['.'];
  const size = Math.max(...groups.map(([, inside]) => inside.length));
  const fullest = new Set(groups.flatMap(([folder, inside]) => (inside.length * 2 > size ? folder : [])));
  return fewer([...new Set(paths.map((path) => (fullest.has(dirname(path)) ? dirname(path) : path)))]);
}

/** Tools make caches and ignored build output again, and a git folder has guards of its own. */
const isWorthKeeping = ({ path, reason, ignored }: Unrestorable): boolean =>
  path !== '' &&
  reason !== 'cache' &&
  reason !== 'repository' &&
  !(ignored && BUILD_OUTPUT.test(path)) &&
  !repositoryAt(path);

/** What the person has listed as writable stays so. A link is left out, since its mount would be made where it leads. */
export function tooLargeToUndo({ sandbox, workspace }: BackendTarget, losses: Unrestorable[]): string[] {
  const large = losses.filter(isWorthKeeping);
  if (!sandbox || large.length === 0) return [];
  const root = realPath(workspace);
  return fewer(large.map(({ path }) => path).sort())
    .map((path) => join(root, path))
    .filter((path) => {
      const { access, listed } = ruleFor(sandbox.rules, path);
      return access === 'write' && !listed && realPath(path) === path;
    });
}
