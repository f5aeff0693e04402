// Every step is masked with every agent's secrets. So that a step costs no more in a large team, their files are read
// again only once the kernel has reported a change, wherever it is sure to report one at once.
import { lstatSync, statfsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { knownSecrets, SECRET_FILES } from '#host/agents/masking/known.ts';
import { maskerOf } from '#host/agents/masking/mask.ts';
import { profileDir, profilesDir } from '#host/agents/profiles/layout.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { IS_PROMPT, type Watcher, watchFolder } from '#host/workspaces/changes/watcher.ts';

/** ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs, by `statfs`. Another machine may write to any other unseen. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

interface Watch {
  watcher: Watcher;
  hasChanged: boolean;
  /** Whether every change to the files is reported. */
  isWhole: boolean;
}

const watches = new WeakMap<Profiles, Watch>();

/** What a link leads to can be swapped without an event. */
function reportsChanges(path: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return !stats || (!stats.isSymbolicLink() && LOCAL_DISKS.includes(statfsSync(path).type));
  } catch {
    return false;
  }
}

const matters = (path: string): boolean =>
  SECRET_FILES.includes(basename(path)) || /^(profiles(\/[^/]+)?)?$/.test(path);

function startWatch(profiles: Profiles): Watch {
  const { home } = profiles;
  const watcher = watchFolder(home, (path) => (watch.hasChanged ||= matters(path)));
  const watch = { watcher, hasChanged: false, isWhole: true };
  function add(path: string): void {
    watch.isWhole &&= reportsChanges(path);
    if (watch.isWhole) watcher.add(relative(home, path));
  }
  add(profilesDir(home));
  for (const folder of profiles.names().map((name) => profileDir(home, name))) {
    // The home itself may be reached through a link.
    add(folder === home ? `${home}/` : folder);
    // A file that is mounted there, or has a second name, changes without its folder.
    for (const file of SECRET_FILES) add(join(folder, file));
  }
  // Such as when the system has no watches left.
  watch.isWhole &&= !watcher.hasMissed();
  if (!watch.isWhole) watcher.close();
  return watch;
}

function areFilesUnchanged(profiles: Profiles): boolean {
  if (!IS_PROMPT) return false;
  const watch = watches.get(profiles);
  if (watch?.isWhole === false) return false;
  if (watch && !watch.hasChanged && !watch.watcher.hasMissed()) return true;
  watch?.watcher.close();
  watches.set(profiles, startWatch(profiles));
  return false;
}

/** The conversation, with a mask for this moment. It knows of the edits whose events have been read. */
export const withStepMask = (profiles: Profiles, conversation: Conversation): Conversation => ({
  ...conversation,
  mask: maskerOf(knownSecrets(profiles, { areFilesUnchanged: areFilesUnchanged(profiles) })),
});

export const stopWatchingSecrets = (profiles: Profiles): void => watches.get(profiles)?.watcher.close();
