// A mount covers one file, not a name. It cannot cover a file that is missing, and it falls away when somebody outside
// the sandbox replaces the file, as an editor does when it saves.
import {
  existsSync,
  globSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { ruleFor, type SandboxPolicy } from '#shared/sandbox.ts';
import { type Guard, identityOf, type MountPlan } from './mounts.ts';

/** In a control folder, the list of the placeholders that its sandbox stands on. */
const HELD = 'placeholders';

/** Taking one of these away would end the sandbox that holds it. */
function heldByOthers(controlFolder: string): string[] {
  const live = dirname(controlFolder);
  return globSync(`*/${HELD}`, { cwd: live }).flatMap((list) => {
    try {
      return join(live, dirname(list)) === controlFolder
        ? []
        : readFileSync(join(live, list), 'utf8').split('\0');
    } catch {
      // That sandbox has just ended.
      return [];
    }
  });
}

/** Makes what is missing in writable folders, and returns the function that takes it away again. */
export function makePlaceholders({ rules, controlFolder }: SandboxPolicy): () => void {
  if (rules.every(({ placeholder }) => placeholder === undefined)) return () => {};
  const shared = heldByOthers(controlFolder);
  const made = rules.filter(({ path, placeholder }) => {
    if (placeholder === undefined || !existsSync(dirname(path))) return false;
    if (ruleFor(rules, dirname(path)).access !== 'write') return false;
    const stats = lstatSync(path, { throwIfNoEntry: false });
    // One that a crash has left is known by its text.
    if (stats)
      return (
        shared.includes(path) ||
        (stats.isFile() && !!placeholder && readFileSync(path, 'utf8') === placeholder)
      );
    if (placeholder === null) mkdirSync(path, { mode: 0o700 });
    else writeFileSync(path, placeholder, { flag: 'wx' });
    return true;
  });
  writeFileSync(join(controlFolder, HELD), made.map(({ path }) => path).join('\0'));
  return () => {
    rmSync(join(controlFolder, HELD), { force: true });
    const stillHeld = heldByOthers(controlFolder);
    for (const { path, placeholder } of made.filter((rule) => !stillHeld.includes(rule.path))) {
      try {
        if (placeholder === null) rmdirSync(path);
        else if (readFileSync(path, 'utf8') === placeholder) rmSync(path);
      } catch {
        // The person has begun to use it, or removed it.
      }
    }
  };
}

/** What has merely gone shows nothing, unless the agent could put something of its own there. */
function hasFallen(path: string, { identity, isInWritable }: Guard): boolean {
  const now = identityOf(path);
  return now !== identity && (now !== undefined || isInWritable);
}

/** Calls `onChange` when a guarded path no longer names what it did. Returns the function that stops watching. */
export function watchGuarded(guarded: MountPlan['guarded'], onChange: (path: string) => void): () => void {
  const watchers = [...Map.groupBy(guarded.keys(), (path) => dirname(path))].flatMap(([folder, paths]) => {
    const look = (): void =>
      paths.filter((path) => hasFallen(path, guarded.get(path) as Guard)).forEach(onChange);
    try {
      const watcher = watch(folder, { persistent: false }, (event) => event === 'rename' && look());
      setImmediate(look);
      return watcher.on('error', () => {});
    } catch {
      // The folder is missing, or the system has no watches left.
      return [];
    }
  });
  return () => watchers.forEach((watcher) => watcher.close());
}
