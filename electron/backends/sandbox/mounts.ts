// A policy as bubblewrap's mounts.
import { constants, lstatSync, readFileSync, realpathSync, rmSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '#shared/refusal.ts';
import { inForce, isWithin, ruleFor, type SandboxPolicy, type SandboxRule } from '#shared/sandbox.ts';
import { realPath } from '../local/real-path.ts';

/** Where the sandbox sees its control folder. */
export const CONTROL = '/run/troupe';

const OWN_SYSTEM = ['--dev', '/dev', '--proc', '/proc'];

export interface Guard {
  identity: number | undefined;
  isInWritable: boolean;
}

export interface MountPlan {
  args: string[];
  /** The paths whose rule holds only while the same file or folder stays there, with what is there now. */
  guarded: Map<string, Guard>;
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // It is in a folder that this user cannot enter.
    return undefined;
  }
}

/** Changes when the path comes to name something else. */
export const identityOf = (path: string): number | undefined => statOf(path)?.ino;

/** A read-only mount does not stop a connection, so each socket that some program listens on has to be covered. */
function listeningSockets(): string[] {
  const listed = readFileSync('/proc/net/unix', 'utf8').matchAll(/ 00010000 \w+ \w+ +\d+ (\/.*)$/gm);
  return [...new Set(Array.from(listed, ([, path = '']) => path))].flatMap((path) =>
    statOf(path)?.isSocket() ? realpathSync(path) : [],
  );
}

function foldersBetween(outer: string, path: string): string[] {
  const parent = dirname(path);
  return parent === outer || parent === path ? [] : [...foldersBetween(outer, parent), parent];
}

/** Root sees into every user's folders, and loses that right in the sandbox. */
function isShutOut(path: string): boolean {
  if (process.getuid?.() !== 0) return false;
  return foldersBetween('/', path).some((folder) => {
    const { uid = 0, gid = 0, mode = 0 } = statOf(folder) ?? {};
    return uid !== 0 && (mode & (gid === 0 ? constants.S_IXGRP : constants.S_IXOTH)) === 0;
  });
}

const movedAway = (path: string): Refusal =>
  new Refusal(
    `${path} has been replaced by a link to somewhere else, so the sandbox was not started.`,
    `${path} 已被替换为指向别处的链接，因此未启动沙盒。`,
  );

/** `blank` is an empty file that nobody may read. */
export function planMounts(policy: SandboxPolicy, blank: string): MountPlan {
  const sockets = listeningSockets().filter((path) => {
    const rule = ruleFor(policy.rules, path);
    return rule.access === 'read' && rule.path !== path;
  });
  const rules = inForce([...policy.rules, ...sockets.map((path) => ({ path, access: 'none' as const }))]);
  const plan: MountPlan = {
    args: ['--ro-bind', '/', '/', ...OWN_SYSTEM],
    guarded: new Map(),
  };
  const mounted: SandboxRule[] = [];
  const sealed: string[] = [];

  for (const rule of rules) {
    const { path, access, source, mirror } = rule;
    const outer = ruleFor(mounted, path);
    // A mirror holds the mount points of these, and links to whatever else is only read.
    if (outer.mirror) {
      if (!mirror && access !== 'none') continue;
      if (mirror) {
        plan.args.push(access === 'write' ? '--bind' : '--ro-bind', mirror, path);
        mounted.push(rule);
        continue;
      }
    }
    const isShown = outer.access !== 'none' && !outer.source;
    if (!source && !mirror && !outer.source && access === outer.access) continue;
    if (isShown && (access !== 'write' || mirror))
      plan.guarded.set(path, { identity: identityOf(path), isInWritable: outer.access === 'write' });
    const stats = statOf(path);
    if (!stats || (access !== 'write' && isShutOut(path))) continue;
    if (realPath(path) !== path) throw movedAway(path);

    for (const folder of outer.access === 'write' ? foldersBetween(outer.path, path) : []) {
      if (outer.source) {
        // An earlier run may have left a link where bubblewrap is about to make a folder.
        const made = outer.source + folder.slice(outer.path.length);
        if (statOf(made)?.isSymbolicLink()) rmSync(made);
      } else if (!mounted.some((it) => it.path === folder)) {
        // A mount point cannot be renamed. Otherwise the agent could move the guarded path aside with its folder.
        plan.args.push('--bind', folder, folder);
        mounted.push({ path: folder, access: 'write' });
      }
    }
    // A folder that is only given to read, such as another task's, may be removed at any moment.
    if (access === 'read' && !isShown && !source) plan.args.push('--ro-bind-try', path, path);
    else if (access !== 'none')
      plan.args.push(access === 'write' ? '--bind' : '--ro-bind', mirror ?? source ?? path, path);
    else if (!stats.isDirectory()) plan.args.push('--ro-bind', blank, path);
    else {
      const showsSome =
        path === dirname(CONTROL) || rules.some((it) => it.access !== 'none' && isWithin(path, it.path));
      plan.args.push('--perms', showsSome ? '0555' : '0000', '--tmpfs', path);
      sealed.push(path);
    }
    if (path === '/') plan.args.push(...OWN_SYSTEM);
    mounted.push(rule);
  }
  plan.args.push(
    '--ro-bind',
    policy.controlFolder,
    CONTROL,
    ...sealed.flatMap((path) => ['--remount-ro', path]),
  );
  return plan;
}
