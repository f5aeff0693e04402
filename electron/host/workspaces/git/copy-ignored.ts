// The files that git ignores and a project needs, such as `.env`, are copied from the person's checkout.
import { randomUUID } from 'node:crypto';
import { lstatSync, readlinkSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, posix } from 'node:path';
import { maskEnvFile } from '#host/agents/masking/known.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { pathWithin } from '#host/base/files/paths.ts';
import type { Item } from '#host/state/changes/entry.ts';
import { CACHES } from '#host/workspaces/folders/folder.ts';
import { piecesOf } from '#host/workspaces/folders/local-folder.ts';
import { Refusal } from '#shared/refusal.ts';
import { textOf } from './settings.ts';
import { inGroups, literally, OWN_FILE, readNote, type Tree, writeNote } from './tree.ts';
import type { Repository } from './worktree.ts';

export const INCLUDE_FILE = '.worktreeinclude';

export interface Wanted {
  /** As in a `.gitignore` that lies in the subfolder. */
  patterns: string[];
  subfolder: string | null;
  /** For a link on this computer, which must not bring in what no agent may read. */
  isHidden(path: string): boolean;
}

function fromRoot(pattern: string, subfolder: string | null): string {
  const [, not = '', rest = ''] = /^(!?)(.*)$/s.exec(pattern) ?? [];
  if (subfolder === null) return pattern;
  return `${not}/${posix.join(subfolder, /\/./.test(rest) ? '' : '**', rest)}`;
}

async function wantedFiles(
  { git, machine, path }: Repository,
  { patterns, subfolder }: Omit<Wanted, 'isHidden'>,
): Promise<string[]> {
  const written = [...patterns];
  for (const folder of new Set([path, posix.join(path, subfolder ?? '')])) {
    const file = `${folder}/${INCLUDE_FILE}`;
    const { ok, output } = machine.remote
      ? await machine.run('cat', file)
      : { ok: true, output: textOf(file) };
    if (ok && output) written.push(output);
  }
  if (written.length === 0) return [];
  const others = ['ls-files', '-z', '--others', '--ignored'];
  // A folder such as `node_modules` is large and has `.env` files of its own, so it is entered only if it is named.
  const unnamed = CACHES.filter((name) => !written.some((text) => text.includes(name)));
  const ignored = (await git.list(...others, '--exclude-standard', '--directory')).filter(
    (it) => !it.split('/').some((name) => unnamed.includes(name)),
  );
  const rules = [
    `--exclude-per-directory=${INCLUDE_FILE}`,
    ...patterns.map((pattern) => `--exclude=${fromRoot(pattern, subfolder)}`),
  ];
  const found: string[] = [];
  for (const group of inGroups(ignored))
    found.push(...(await git.list(...others, ...rules, '--', ...group.map(literally))));
  return [...new Set(found)].filter((it) => !it.endsWith('/'));
}

/** A link that leads out of the repository would lead nowhere from a worktree, so its file is copied. */
function itemAt(root: string, path: string, { isHidden }: Wanted): Item[] {
  const file = join(root, path);
  const link = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() && readlinkSync(file);
  if (link && !isAbsolute(link) && pathWithin(root, join(dirname(file), link)) !== null)
    return [[path, { kind: 'link', size: 0, mode: 0, hash: null, stamp: link }]];
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || isHidden(file)) return [];
  const { size, mode, mtimeMs } = stats;
  return [[path, { kind: 'file', size, mode: mode & 0o777, hash: null, stamp: `${size} ${mtimeMs}` }]];
}

type Stamps = Record<string, string>;

async function copyHere(root: string, tree: Tree, items: Item[], before: Stamps): Promise<Stamps> {
  const due = items.filter(([path, { stamp }]) => before[path] !== stamp);
  await tree.machine
    .folder(tree.folder)
    .write(
      due.map(([path, entry]) => [
        path,
        entry,
        entry.kind === 'link'
          ? Buffer.from(entry.stamp)
          : { [Symbol.asyncIterator]: () => piecesOf(join(root, path))[Symbol.asyncIterator]() },
      ]),
    );
  return Object.fromEntries(due.map(([path, { stamp }]) => [path, stamp]));
}

const STAMP = 'cd "$0" && for file; do cksum 2>/dev/null < "$file" || echo; done';
const COPY =
  'cd "$0" && to=$1 && shift && for file; do mkdir -p "$to/$(dirname "./$file")" && cp -p "./$file" "$to/$file" || exit; done';

async function copyThere(
  root: string,
  { machine, folder }: Tree,
  paths: string[],
  before: Stamps,
): Promise<Stamps> {
  const copied: Stamps = {};
  for (const group of inGroups(paths)) {
    const stamps = String((await machine.run('sh', '-c', STAMP, root, ...group)).bytes).split('\n');
    const due = group.flatMap((path, at) =>
      /^\d/.test(stamps[at] ?? '') && stamps[at] !== before[path]
        ? [[path, stamps[at] as string] as const]
        : [],
    );
    const { ok, output } = await machine.run('sh', '-c', COPY, root, folder, ...due.map(([path]) => path));
    if (!ok)
      throw new Refusal(
        `The ignored files could not be copied: ${output}`,
        `无法复制被忽略的文件：${output}`,
      );
    Object.assign(copied, Object.fromEntries(due));
  }
  return copied;
}

/** Copies those that are new, or that the person has changed since. Returns the stamps of all that were ever copied. */
export async function copyIgnored(repository: Repository, tree: Tree, wanted: Wanted): Promise<Stamps> {
  const [found, before = {}] = await Promise.all([wantedFiles(repository, wanted), readNote(tree, 'copied')]);
  if (found.length === 0) return before;
  // The branch may have a file of that name, though the person's checkout does not.
  const tracked = new Set(await tree.git.list('ls-files', '-z'));
  const paths = found.filter((path) => !tracked.has(path));
  const root = repository.path;
  const copied = tree.machine.remote
    ? await copyThere(root, tree, paths, before)
    : await copyHere(
        root,
        tree,
        paths.flatMap((path) => itemAt(root, path, wanted)),
        before,
      );
  const all = { ...before, ...copied };
  if (Object.keys(copied).length > 0) await writeNote(tree, 'copied', all);
  return all;
}

export const ENV_FILE = /(^|\/)(\.env(\.[^/]+)?|[^/]+\.env|\.envrc|\.dev\.vars)$/;

/** Those that the person's last commit has, such as the project's name. They are kept off the command line. */
async function committedAmong(
  { machine, state, git }: Pick<Tree, 'machine' | 'state' | 'git'>,
  values: string[],
): Promise<string[]> {
  const lines = values.filter((value) => !/[\r\n]/.test(value));
  if (lines.length === 0) return [];
  const name = `troupe-values-${randomUUID()}`;
  await machine.folder(state).write([[name, OWN_FILE, Buffer.from(lines.join('\n'))]]);
  const search = ['grep', '-ohIF', '--no-color', '--no-line-number', '--no-column', '-f', `${state}/${name}`];
  const found = await git
    .ask(...search, 'main-worktree/HEAD')
    .finally(() => machine.remove(`${state}/${name}`));
  return found?.split('\n') ?? [];
}

/** From now on, the values in the worktree's copied `.env` files are masked like any saved secret. */
export async function maskCopies(profiles: Profiles, tree: Tree): Promise<void> {
  const { machine, folder } = tree;
  const copied = Object.keys((await readNote(tree, 'copied')) ?? {});
  for (const path of copied.filter((it) => ENV_FILE.test(it))) {
    const [text] = machine.remote
      ? await machine.folder(folder).read([[path, OWN_FILE]])
      : [textOf(join(folder, path))];
    await maskEnvFile(profiles, String(text ?? ''), (values) => committedAmong(tree, values));
  }
}

/** The same for the files in the person's checkout on this computer, before any worktree has a copy. */
export async function maskOriginals(
  profiles: Profiles,
  repository: Repository,
  wanted: Omit<Wanted, 'isHidden'>,
): Promise<void> {
  const place = { ...repository, state: dirname(await repository.machine.ownFolder()) };
  for (const path of (await wantedFiles(repository, wanted)).filter((it) => ENV_FILE.test(it)))
    await maskEnvFile(profiles, textOf(join(repository.path, path)), (values) =>
      committedAmong(place, values),
    );
}
