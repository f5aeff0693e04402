// HEAD, and the notes that git keeps of an unfinished merge or rebase, between the person's git folder and its mirror.
import { rmdirSync } from 'node:fs';
import { at, read, reconcile, replace, type Values, walk } from './files.ts';
import { type Mirror, mirrorOf } from './mirror.ts';
import { keep } from './refs.ts';

const FILES = [
  ...'HEAD ORIG_HEAD MERGE_HEAD MERGE_MSG MERGE_MODE SQUASH_MSG CHERRY_PICK_HEAD REVERT_HEAD REBASE_HEAD'.split(
    ' ',
  ),
  ...'shallow info/exclude info/attributes info/sparse-checkout'.split(' '),
];
export const PROGRESS_FOLDERS = ['rebase-merge', 'sequencer'];

/** With any other HEAD, the person's git would look for a repository among the working files. */
const HEAD = /^(ref: refs\/heads\/(?!.*\.\.)[^\0- ]+|[0-9a-f]{40,64})\n$/;
/** These choose a program, such as a merge strategy. */
const NAMES_PROGRAM = /\/(strategy|opts$|gpg_)|\/.*[^a-z_.-]/;
const NO_PLAIN_STEP =
  /^(?!#|$|(pick|revert|reword|edit|squash|fixup|drop|label|reset|merge|break|noop|[presfdltmb])\b)/gm;

/** A rebase's list, with every step that could run a command made a comment. */
export const withoutCommands = (list: string): string => list.replaceAll(NO_PLAIN_STEP, '# ');

export const progressIn = (folder: string): Values =>
  Object.fromEntries(
    [...FILES, ...PROGRESS_FOLDERS.flatMap((name) => walk(folder, name).files)].map((name) => [
      name,
      read(folder, name),
    ]),
  );

/** What the person is given of a file that the agent has changed from `before`. */
function harmless(name: string, text: string | undefined, before: string | undefined): string | undefined {
  if (name === 'HEAD') return HEAD.test(text ?? '') ? text : before;
  if (text === undefined || text === before) return text;
  if (NAMES_PROGRAM.test(name)) return before;
  return name.endsWith('todo') ? withoutCommands(text) : text;
}

export function syncProgress(mirror: Mirror, base: Values, written: Values): Promise<boolean> {
  const folder = mirrorOf(mirror.home, mirror.real);
  const person = progressIn(mirror.real);
  const agent = Object.fromEntries(
    Object.entries(written).map(([name, text]) => [name, harmless(name, text, base[name])]),
  );
  function put(root: string, name: string, text: string | undefined, old: string | undefined): boolean {
    const isDone = replace(root, name, text, () => read(root, name) === old);
    // Git takes the folder itself to mean that a rebase is going on.
    if (text === undefined)
      for (const it of PROGRESS_FOLDERS) if (name.startsWith(it)) at(root, it, rmdirSync);
    return isDone;
  }
  return reconcile({
    base,
    agent,
    person,
    toPerson: (name) => put(mirror.real, name, agent[name], person[name]),
    async toAgent(name, isContested) {
      if (name === 'HEAD' && isContested && (await keep(mirror, name, agent.HEAD?.trim() ?? '')) === null)
        return false;
      return put(folder, name, person[name], written[name]);
    },
  });
}
