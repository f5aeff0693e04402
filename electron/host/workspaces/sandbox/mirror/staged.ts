// The index, between the person's git folder and its mirror. Git rewrites that file even to show a status, so what
// the agent has staged is carried over entry by entry, and git checks each path.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { holds, readWithTime, replace } from './files.ts';
import { inRepository, type Mirror, mirrorOf, notesOf } from './mirror.ts';

type Index = ReturnType<typeof readWithTime>;

const digestOf = (index: Index): string => hash('sha1', index?.bytes ?? '');

/**
 * By path, the lines that `update-index` takes, each after a letter: `S` outside a sparse checkout, and a small one if
 * the file is assumed to be unchanged. A path in conflict has several.
 */
function entriesIn(listing: string): Map<string, string> {
  const entries = new Map<string, string>();
  for (const [line, path = ''] of listing.matchAll(/[^\t]+\t([^\0]+)\0/g))
    entries.set(path, (entries.get(path) ?? '') + line);
  return entries;
}

const LIST = `for name in agreed agent draft; do GIT_INDEX_FILE="$1/$name" git ls-files --stage -v -z; printf '\\0'; done`;

/** The person's index with the agent's changes, but for the paths that they have staged themselves since. */
async function merged(
  mirror: Mirror,
  agent: Index,
  person: Index,
): Promise<{ index: Index; isAll: boolean } | null> {
  const notes = notesOf(mirror.home, mirror.real);
  replace(notes, 'agent', agent?.bytes);
  replace(notes, 'draft', person?.bytes, undefined, person?.time);
  const listed = await inRepository(mirror, LIST, { args: [notes] });
  if (listed === null) return null;
  const [before, mine, theirs] = Array.from(listed.matchAll(/((?:[^\0]+\0)*)\0/g), ([, part = '']) =>
    entriesIn(part),
  );
  if (!before || !mine || !theirs) return null;
  const isSame = (a = '', b = ''): boolean =>
    a.slice(0, 1).toUpperCase() === b.slice(0, 1).toUpperCase() && a.slice(1) === b.slice(1);
  const changed = [...new Set([...before.keys(), ...mine.keys()])].filter(
    (path) => !isSame(before.get(path), mine.get(path)),
  );
  const taken = changed.filter((path) => isSame(theirs.get(path), before.get(path)));
  const isAll = taken.length === changed.length;
  if (taken.length === 0) return { index: person, isAll };

  const update = async (how: string, input: string): Promise<boolean> =>
    !input ||
    (await inRepository(mirror, `GIT_INDEX_FILE="$1" git update-index -z ${how}`, {
      args: [join(notes, 'draft')],
      input,
    })) !== null;
  const removals = taken.map((path) => theirs.get(path)?.replaceAll(/(?<=^|\0). \d+/g, '0') ?? '');
  const additions = taken.map((path) => mine.get(path)?.replaceAll(/(?<=^|\0). /g, '') ?? '');
  const named = (paths: string[]): string => paths.map((path) => `${path}\0`).join('');
  // `git status` would enter a repository that the agent has added, and obey its settings and hooks.
  const nested = taken.filter(
    (path) => /^. 160000 \w+ 0\t/.test(mine.get(path) ?? '') && !theirs.get(path)?.startsWith('H 160000'),
  );
  const sparse = taken.filter((path) => /^s/i.test(mine.get(path) ?? ''));
  const isWritten =
    (await update('--index-info', [...removals, ...additions].join(''))) &&
    (await update('--assume-unchanged --stdin', named(nested))) &&
    (await update('--skip-worktree --stdin', named(sparse)));
  return isWritten ? { index: readWithTime(notes, 'draft'), isAll } : null;
}

/**
 * `agent` is the mirror's index as it was read, which `isAgreed` if the agent has not changed it.
 * `seen.index` is the digest of the last of the person's that the mirror has all of. Says whether the two now agree.
 */
export async function syncIndex(
  mirror: Mirror,
  seen: { index?: string },
  agent: Index,
  isAgreed: boolean,
): Promise<boolean> {
  const { home, real } = mirror;
  const [notes, folder] = [notesOf(home, real), mirrorOf(home, real)];
  const put = (root: string, index: Index, old: Index): boolean =>
    replace(root, 'index', index?.bytes, () => holds(root, 'index', old?.bytes), index?.time);
  let person = readWithTime(real, 'index');

  if (agent && seen.index && !isAgreed) {
    const result = await merged(mirror, agent, person);
    if (!result || (result.index !== person && !put(real, result.index, person))) return false;
    seen.index = result.isAll && seen.index === digestOf(person) ? digestOf(result.index) : 'behind';
    person = result.index;
    replace(notes, 'agreed', agent.bytes);
  }
  const digest = digestOf(person);
  if (seen.index === digest && (agent || !person)) return true;
  if (!put(folder, person, agent)) return false;
  seen.index = digest;
  return replace(notes, 'agreed', person?.bytes);
}
