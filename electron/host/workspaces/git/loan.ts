// While a sandboxed run works in a worktree, the worktree's `.git` file names a git folder that is lent to it. That has
// its own refs and objects, and only reads the person's, so the agent can use all of git and harm nothing of theirs.
// Commits come back as a bundle. The agent may leave links in the lent folder, so Troupe never lets git write there.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '#host/base/files/paths.ts';
import { Refusal } from '#shared/refusal.ts';
import { fetchFrom, type Git, withoutFilters } from './git.ts';
import { hooksPathsIn, textOf, valuesIn, withIncludes } from './settings.ts';

/** A task's worktree on this machine. */
export interface Checkout {
  folder: string;
  /** The full name of the task's branch. */
  ref: string;
  store: string;
  /** Git's own folder for the worktree. The lent one lies inside, and so goes when the worktree does. */
  state: string;
  git: Git;
  lentGit: Git;
  /** Refuses if an agent may have put a program in the settings of either. */
  check(): Promise<unknown>;
}

export const lentFolder = (state: string): string => join(state, 'lent');

const pointerTo = (gitFolder: string): string => `gitdir: ${gitFolder}\n`;

export const isLent = ({ folder, state }: Checkout): boolean =>
  textOf(join(folder, '.git')) === pointerTo(lentFolder(state));

const linked = (path: string): Refusal =>
  new Refusal(
    `${path} has become a link, so Troupe does not write there. Remove the link.`,
    `${path} 已变成链接，Troupe 不会向其中写入。请删除该链接。`,
  );

/** Replaces whatever is there, and writes through no link. */
function put(path: string, content: string | Buffer): void {
  const folder = dirname(path);
  if (realPath(folder) !== folder) throw linked(folder);
  fs.mkdirSync(folder, { recursive: true });
  const draft = `${path}.${randomUUID()}.lock`;
  fs.writeFileSync(draft, content, { flag: 'wx' });
  if (fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) fs.rmSync(path, { recursive: true });
  fs.renameSync(draft, path);
}

function mirror(from: string, to: string, names: string[]): void {
  for (const name of names) {
    const stats = fs.statSync(join(from, name), { throwIfNoEntry: false });
    if (stats?.isFile()) {
      put(join(to, name), fs.readFileSync(join(from, name)));
      // Git compares an index's time with its files', to notice a change made in the same moment.
      fs.lutimesSync(join(to, name), stats.atime, stats.mtime);
    } else if (dirname(name) === '.') fs.rmSync(join(to, name), { force: true, recursive: true });
  }
}

function create({ store, state }: Checkout): void {
  const lent = lentFolder(state);
  const settings = [join(store, 'config'), join(state, 'config.worktree')];
  const [format] = valuesIn(join(store, 'config'), 'extensions', 'objectFormat');
  const hasHooksPath = hooksPathsIn(withIncludes(settings)).length > 0;
  const lines = [
    `[core]\nrepositoryFormatVersion = ${format ? `1\n[extensions]\nobjectFormat = ${format}` : 0}`,
    ...(hasHooksPath ? [] : [`[core]\nhooksPath = ${JSON.stringify(join(store, 'hooks'))}`]),
    ...settings.map((file) => `[include]\npath = ${JSON.stringify(file)}`),
    '[core]\nbare = false\n',
  ];
  put(join(lent, 'objects/info/alternates'), `${join(store, 'objects')}\n`);
  mirror(store, lent, ['shallow', 'info/exclude', 'info/attributes']);
  mirror(state, lent, ['info/sparse-checkout']);
  put(join(lent, 'config'), lines.join('\n'));
}

/** The person's branches and tags as they are now, beside those that the agent has made. */
async function showRefs({ git, state, ref }: Checkout): Promise<void> {
  const [packed, shown] = [join(lentFolder(state), 'packed-refs'), join(state, 'lent-refs')];
  const refsIn = (text: string): Map<string, string> =>
    new Map(Array.from(text.matchAll(/^\w+ (refs\/.+)$/gm), ([line, name = '']) => [name, `${line}\n`]));
  const theirs = refsIn(await git.must('for-each-ref', '--format=%(objectname) %(refname)'));
  for (const name of [ref, 'refs/stash']) theirs.delete(name);
  const before = refsIn(textOf(shown));
  const own = [...refsIn(textOf(packed))].filter(([name]) => !before.has(name));
  put(packed, [...new Map([...theirs, ...own]).values()].join(''));
  put(shown, [...theirs.values()].join(''));
}

/** Holds the commit and the merge on which both sides last agreed. */
const agreed = (state: string): string => join(state, 'lent-at');
const positionOf = (state: string, head: string): string => `${head} ${textOf(join(state, 'MERGE_HEAD'))}`;

/** Shows what has happened in the real worktree. If nothing has, the agent finds its index, or a rebase, as it left them. */
export async function passOn({ git, state, ref }: Checkout): Promise<void> {
  const lent = lentFolder(state);
  const head = await git.must('rev-parse', 'HEAD');
  if (textOf(agreed(state)) === positionOf(state, head)) return;
  const shared = fs.readdirSync(state).filter((name) => name.startsWith('sharedindex.'));
  mirror(state, lent, [...shared, 'index', 'MERGE_HEAD', 'MERGE_MSG']);
  put(join(lent, ref), `${head}\n`);
  put(join(lent, 'HEAD'), `ref: ${ref}\n`);
  put(agreed(state), positionOf(state, head));
}

/** Returns the lent folder. */
export async function lend(checkout: Checkout): Promise<string> {
  const lent = lentFolder(checkout.state);
  // Also when the repository has moved, since the lent folder names it by its path.
  if (!textOf(join(lent, 'config')).includes(JSON.stringify(join(checkout.store, 'config'))))
    create(checkout);
  await Promise.all([showRefs(checkout), passOn(checkout)]);
  put(join(realPath(checkout.folder), '.git'), pointerTo(lent));
  return lent;
}

/** Copies the commit that has this name in the lent folder, with its history, into the person's repository. */
async function fetchCommit({ git, lentGit, state }: Checkout, name: string): Promise<string | null> {
  const commit = await lentGit.ask('rev-parse', '--verify', '--quiet', `${name}^{commit}`);
  if (
    commit === null ||
    (await git.ask('rev-list', '--quiet', '--objects', commit, '--not', '--all')) !== null
  )
    return commit;
  const bundle = join(state, 'lent.bundle');
  try {
    await lentGit.must(
      'bundle',
      'create',
      '--quiet',
      bundle,
      name,
      `^${await git.must('rev-parse', 'HEAD')}`,
    );
    await fetchFrom(git, bundle, name);
  } finally {
    fs.rmSync(bundle, { force: true });
  }
  return commit;
}

/** Git LFS keeps the contents of large files beside the objects. */
function keepLargeFiles({ state, store }: Checkout): void {
  const from = join(lentFolder(state), 'lfs', 'objects');
  if (!fs.existsSync(from) || realPath(from) !== from) return;
  const filter = (path: string): boolean => fs.lstatSync(path).isFile() || fs.lstatSync(path).isDirectory();
  fs.cpSync(from, join(store, 'lfs', 'objects'), { recursive: true, force: false, filter });
}

/** Puts the agent's commits on the task's branch, whichever branch it has made them on. */
export async function takeIn(checkout: Checkout): Promise<void> {
  const { git, state, ref } = checkout;
  await checkout.check();
  // After a crash in between, the real worktree may be the one that is ahead.
  await passOn(checkout);
  const head = await fetchCommit(checkout, 'HEAD');
  if (head === null) {
    // The agent has left git on no commit. Its files are still there to be committed.
    fs.rmSync(agreed(state), { force: true });
    return;
  }
  const isMerging = textOf(join(lentFolder(state), 'MERGE_HEAD')) !== '';
  const merging = isMerging ? await fetchCommit(checkout, 'MERGE_HEAD') : null;
  if (textOf(agreed(state)) === `${head} ${merging ? `${merging}\n` : ''}`) return;
  keepLargeFiles(checkout);
  await git.must('symbolic-ref', 'HEAD', ref);
  await git.must(...(await withoutFilters(git)), 'reset', '--quiet', '--mixed', head, '--');
  if (merging) put(join(state, 'MERGE_HEAD'), `${merging}\n`);
  put(agreed(state), positionOf(state, head));
}

/** Makes the folder an ordinary worktree again. The lent folder stays for the next run, with the agent's stashes. */
export async function takeBack(checkout: Checkout): Promise<void> {
  if (!isLent(checkout)) return;
  await takeIn(checkout);
  put(join(realPath(checkout.folder), '.git'), pointerTo(checkout.state));
}
