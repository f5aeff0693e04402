// Keeps the person's git folders and their mirrors in step: around each call, and while any sandbox runs.
import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { realPath } from '#host/base/files/paths.ts';
import { writeText } from '#host/base/files/text-file.ts';
import { withLock } from '#host/base/utils/lock.ts';
import { nextSlice } from '#host/base/utils/slices.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { textOf } from '#host/workspaces/git/settings.ts';
import { sandboxFolder } from '#host/workspaces/layout.ts';
import type { RunSandbox } from '#host/workspaces/targets/target.ts';
import { holds, readWithTime, statOf, type Values, walk } from './files.ts';
import { furnish, inRepository, type Mirror, mirrorOf, notesOf } from './mirror.ts';
import { PROGRESS_FOLDERS, progressIn, syncProgress } from './progress.ts';
import { refsIn, stashesIn, syncRefs, syncStashes } from './refs.ts';
import { syncIndex } from './staged.ts';

const POLL_MS = 250;
/** A folder's time is this coarse, so a change that follows another at once may not show in it. */
const TICK_MS = 20;
const KEPT_MS = 7 * 24 * 60 * 60_000;

/** What both sides last agreed on. It is stored, so that a crash loses nothing. */
interface Agreed extends Omit<Mirror, 'home'> {
  refs: Values;
  stashes: Values;
  progress: Values;
  index?: string;
  /** When the last exchange began that left nothing to do. */
  settledAt?: number;
}

const agreedIn = (notes: string): Agreed | undefined => {
  const text = textOf(join(notes, 'agreed.json'));
  return text ? (JSON.parse(text) as Agreed) : undefined;
};

/**
 * Git names each object by its content as it unpacks it, so the agent cannot pass one off as another. Git LFS keeps the
 * contents of large files beside the objects.
 */
const SEND_OBJECTS = `from=$1; mine() { (export GIT_OBJECT_DIRECTORY="$from/objects"; git "$@"); }
new=$(mine cat-file --batch-all-objects --batch-check='%(objectname)' | git cat-file --batch-check | sed -n 's/ missing$//p')
[ -z "$new" ] || echo "$new" | mine pack-objects -q --stdout | git unpack-objects -q
cd "$from"; [ ! -d lfs/objects ] || find lfs/objects -type f -exec cp -Ln --parents -t "$2" {} + || :`;

/** What a lock holds up is done by the next exchange, which the lock's removal brings about. */
async function exchange(mirror: Mirror, tell: (text: string) => void): Promise<void> {
  const { home, ...place } = mirror;
  const { real, store } = place;
  const [notes, folder] = [notesOf(home, real), mirrorOf(home, real)];
  const begunAt = Date.now();
  const earlier = furnish(mirror) ? undefined : agreedIn(notes);
  // Git writes objects, then the index, then refs. So they are read the other way round, and passed on in git's order.
  const found = { progress: progressIn(folder), refs: refsIn(folder), stashes: stashesIn(folder) };
  const index = readWithTime(folder, 'index');
  const agreed: Agreed = { ...(earlier ?? structuredClone(found)), ...place };
  const isAgreed = (part: keyof typeof found): boolean =>
    Object.keys({ ...found[part], ...agreed[part] }).every(
      (name) => found[part][name] === agreed[part][name],
    );
  const isIndexAgreed = holds(notes, 'agreed', index?.bytes);
  const hasWorked = !isIndexAgreed || !(['progress', 'refs', 'stashes'] as const).every(isAgreed);
  try {
    if (earlier && hasWorked) {
      // The person is in the middle of a command, such as a commit whose message they are writing.
      if (statOf(join(real, 'index.lock'))) return;
      if ((await inRepository(mirror, SEND_OBJECTS, { args: [mirrorOf(home, store), store] })) === null)
        return;
    }
    if (!(await syncIndex(mirror, agreed, index, isIndexAgreed))) return;
    const results = [
      real !== store || (await syncRefs(mirror, agreed.refs, found.refs, tell)),
      real !== store || (await syncStashes(mirror, agreed.stashes, found.stashes)),
      await syncProgress(mirror, agreed.progress, found.progress),
    ];
    if (!results.includes(false)) agreed.settledAt = begunAt;
  } finally {
    writeText(join(notes, 'agreed.json'), JSON.stringify(agreed));
  }
}

interface Followed {
  mirror: Mirror;
  /** The times that the folders of both sides had at the last exchange. Git changes a file by renaming another. */
  times?: Map<string, number | undefined>;
  /** What the next agent to finish a call there is to be told. */
  news: string[];
}

const timeOf = (path: string): number | undefined => statOf(path)?.ctimeMs;

const timesIn = (gitFolder: string): [string, number | undefined][] =>
  ['', 'info/exclude', 'logs/refs/stash', ...PROGRESS_FOLDERS, ...walk(gitFolder, 'refs').folders]
    .map((name) => join(gitFolder, name))
    .map((path) => [path, timeOf(path)]);

function sync(followed: Followed): Promise<void> {
  const { mirror, news } = followed;
  const { home, real, store } = mirror;
  return withLock(notesOf(home, store), async () => {
    if (followed.times?.entries().every(([path, time]) => timeOf(path) === time)) return;
    // A large index takes a while to compare, and so does the start of the run that asks for this.
    await nextSlice();
    if (!existsSync(join(real, 'HEAD')) || realPath(real) !== real) return;
    const times = new Map([real, mirrorOf(home, real)].flatMap(timesIn));
    const isRecent = times.values().some((time = 0) => Math.abs(Date.now() - time) < TICK_MS);
    await exchange(mirror, (text) => news.push(text));
    followed.times = isRecent ? undefined : times;
  });
}

const following = new WeakMap<WorkspacesContext, { all: Map<string, Followed>; timer?: NodeJS.Timeout }>();

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** A command that takes long, or a background process, may commit at any time. */
function poll(host: WorkspacesContext): void {
  const state = following.get(host);
  if (!state || state.timer) return;
  async function look(all: Map<string, Followed>): Promise<boolean> {
    if (!existsSync(sandboxFolder(host.home, 'mirrors'))) return false;
    const isLive = namesIn(sandboxFolder(host.home, 'live')).length > 0;
    const isHeldUp = all.values().some(({ mirror }) => existsSync(join(mirror.real, 'index.lock')));
    for (const followed of all.values()) await sync(followed);
    return isLive || isHeldUp;
  }
  state.timer = setTimeout(async () => {
    const goesOn = await look(state.all).catch(host.fault);
    state.timer = undefined;
    if (goesOn) poll(host);
  }, POLL_MS).unref();
}

/** Brings a sandbox's mirrors and the person's repositories up to date with each other. */
export async function syncMirrors(host: WorkspacesContext, sandbox: RunSandbox | undefined): Promise<void> {
  if (!sandbox?.mirrored) return;
  const state = following.get(host) ?? { all: new Map<string, Followed>() };
  following.set(host, state);
  const { all } = state;
  for (const { real, store } of sandbox.mirrored) {
    const followed = all.get(real) ?? {
      mirror: { home: host.home, real, store, program: sandbox.program },
      news: [],
    };
    all.set(real, followed);
    await sync(followed);
  }
  poll(host);
}

/** What an agent in this sandbox has to be told of its commits. It is given once. */
export const takeNews = (host: WorkspacesContext, sandbox: RunSandbox | undefined): string[] =>
  sandbox?.mirrored?.flatMap(({ real }) => following.get(host)?.all.get(real)?.news.splice(0) ?? []) ?? [];

/** Passes on what a crash has left in a mirror, and removes those that have long been unused. */
export async function recoverMirrors(host: WorkspacesContext): Promise<void> {
  const { home } = host;
  const root = sandboxFolder(home, 'mirrors');
  for (const notes of namesIn(root).map((name) => join(root, name))) {
    const agreed = agreedIn(notes);
    if (!agreed) continue;
    const { real, store, program } = agreed;
    const followed: Followed = { mirror: { home, real, store, program }, news: [] };
    const writtenAt = Math.max(...timesIn(join(notes, 'git')).map(([, time = 0]) => time));
    if (writtenAt + TICK_MS > (agreed.settledAt ?? 0)) await sync(followed);
    else if (Date.now() - writtenAt > KEPT_MS)
      await withLock(notesOf(home, store), async () => {
        if (!following.get(host)?.all.has(real)) await rm(notes, { recursive: true, force: true });
      });
  }
}
