// Branches, tags and stashes, between the person's git folder and its mirror.
import { read, reconcile, replace, type Values, walk } from './files.ts';
import { inRepository, type Mirror, mirrorOf } from './mirror.ts';

/** Others, such as `refs/replace`, change what the person's git shows them. */
const SHARED = /^refs\/(heads|tags|remotes|notes)\//;
const OBJECT = /^[0-9a-f]{40,64}$/;

const packedIn = (folder: string): string => read(folder, 'packed-refs') ?? '';
const textOf = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

const packedRefs = (folder: string): Values =>
  Object.fromEntries(
    Array.from(textOf(packedIn(folder)).matchAll(/^(\w+) (refs\/.+)$/gm), ([, id, name]) => [name, id]),
  );

export function refsIn(folder: string): Values {
  // In this order, a ref that is being packed is not missed.
  const loose = walk(folder, 'refs').files.map((name) => [name, read(folder, name)?.trim()]);
  const all = [...Object.entries(packedRefs(folder)), ...loose.filter(([, value]) => value)];
  return Object.fromEntries(all.filter(([name = '']) => SHARED.test(name) && !name.includes('..')));
}

const IS_WHOLE = 'git rev-list --quiet --objects --missing=allow-promisor "$1" --not --all';

/** Gives a commit that nothing else would lead to a branch of its own, and names that. Null if it could not. */
export async function keep(mirror: Mirror, name: string, id: string): Promise<string | null> {
  if (!OBJECT.test(id)) return '';
  const branch = `troupe/kept/${name.split('/').at(-1)}-${id.slice(0, 8)}`;
  const script = `git cat-file -e "$1^{commit}" || exit 0
git for-each-ref --contains "$1" --format='%(refname)' | grep -qvxF "$3" && exit
${IS_WHOLE}; git update-ref "refs/heads/$2" "$1"; printf kept`;
  const said = await inRepository(mirror, script, { args: [id, branch, name] });
  return said && branch;
}

/** `tell` hears of a commit of the agent's that had to give way. */
export function syncRefs(
  mirror: Mirror,
  base: Values,
  agent: Values,
  tell: (text: string) => void,
): Promise<boolean> {
  const folder = mirrorOf(mirror.home, mirror.real);
  const person = refsIn(mirror.real);
  // A symbolic ref, such as `origin/HEAD`, stays the agent's own.
  for (const [name, id = ''] of Object.entries(agent))
    if (!OBJECT.test(id) && person[name] === base[name]) agent[name] = base[name];

  async function toPerson(name: string): Promise<boolean> {
    const [id, old = ''] = [agent[name], person[name]];
    // Its log goes with a deleted branch, so the person could not find their commits again.
    if (!id && name.startsWith('refs/heads/') && !name.startsWith('refs/heads/troupe/kept/'))
      if ((await keep(mirror, name, old)) === null) return false;
    const script = id
      ? `${IS_WHOLE}; git update-ref --no-deref -m 'Troupe: an agent' "$2" "$1" "$3"`
      : 'git update-ref --no-deref -d "$2" ${3:+"$3"}';
    const args = [id ?? '', name, id || OBJECT.test(old) ? old : ''];
    return (await inRepository(mirror, script, { args })) !== null;
  }

  function unpack(name: string): boolean {
    const packed = packedIn(folder);
    const rest = packed.replaceAll(/^\w+ (.+)\n(\^\w+\n)?/gm, (lines, it: string) =>
      textOf(it) === name ? '' : lines,
    );
    return rest === packed || replace(folder, 'packed-refs', rest, () => packedIn(folder) === packed);
  }

  async function toAgent(name: string, isContested: boolean): Promise<boolean> {
    const [id, old] = [person[name], agent[name]];
    const kept = isContested && old ? await keep(mirror, name, old) : '';
    if (kept === null) return false;
    if (kept)
      tell(`The person moved ${name} while you did. Theirs stands, and yours is on the branch ${kept}.`);
    const isUnmoved = (): boolean =>
      (read(folder, name)?.trim() ?? (old && packedRefs(folder)[name])) === old;
    const text = id && Buffer.from(`${id}\n`).toString('latin1');
    return replace(folder, name, text, () => isUnmoved() && (id !== undefined || unpack(name)));
  }

  return reconcile({ base, agent, person, toPerson, toAgent });
}

const STASH_LOG = 'logs/refs/stash';

/** Oldest first, each with its message. */
export const stashesIn = (folder: string): Values =>
  Object.fromEntries(
    Array.from(
      (read(folder, STASH_LOG) ?? '').matchAll(/^\w+ ([0-9a-f]{40,64}) [^\t\n]*\t?([^\0\n]*)$/gm),
      ([, id, message = '']) => [id, textOf(message) || 'Stash'],
    ),
  );

/** The stash is a list, to which both sides may add. */
export function syncStashes(mirror: Mirror, base: Values, agent: Values): Promise<boolean> {
  const { home, real } = mirror;
  const folder = mirrorOf(home, real);
  const isAsRead = (): boolean => Object.keys(stashesIn(folder)).join() === Object.keys(agent).join();
  let isCopied = false;

  async function toPerson(id: string): Promise<boolean> {
    const script = agent[id]
      ? `${IS_WHOLE}; git update-ref --create-reflog -m "$2" refs/stash "$1"`
      : `n=$(git rev-list -g refs/stash | grep -nx "$1"); git stash drop -q "stash@{$((\${n%%:*} - 1))}"`;
    return (await inRepository(mirror, script, { args: [id, agent[id] ?? ''] })) !== null;
  }

  /** The whole list is copied, so that waits until the person's has all that the agent has changed. */
  function toAgent(): boolean {
    const now = stashesIn(real);
    if (Object.keys(agent).some((id) => !base[id] && !now[id])) return false;
    const top = Object.keys(now).at(-1);
    const copyLog = (): boolean => isAsRead() && replace(folder, STASH_LOG, read(real, STASH_LOG));
    return (isCopied ||= replace(folder, 'refs/stash', top && `${top}\n`, copyLog));
  }

  return reconcile({ base, agent, person: stashesIn(real), toPerson, toAgent });
}
