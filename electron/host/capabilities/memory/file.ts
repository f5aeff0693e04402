// MEMORY.md and USER.md: entries of plain text, with a line holding only § between them.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { readText, writeText } from '#host/base/files/text-file.ts';
import type { MemoryEdit, OwnTarget } from '#shared/memory.ts';
import { type Phrase, Refusal, verbatim } from '#shared/refusal.ts';

const FILES = {
  memory: { name: 'MEMORY.md', limit: 'memory_char_limit' },
  user: { name: 'USER.md', limit: 'user_char_limit' },
} as const;

/** Inside a profile's folder. */
export const MEMORY_FILES = Object.values(FILES).map(({ name }) => `memories/${name}`);

const SEPARATOR = /^[ \t]*§[ \t]*$/m;

export interface Notes {
  name: Phrase;
  path: string | null;
  entries: string[];
  limit: number;
  save(entries: string[]): void;
}

export const joinEntries = (entries: string[]): string => entries.join('\n§\n');

/** In code points, so that an emoji costs one. */
export const sizeOf = (entries: string[]): number => Array.from(joinEntries(entries)).length;

export const entriesIn = (path: string): string[] =>
  readText(path)
    .split(SEPARATOR)
    .flatMap((entry) => entry.trim() || []);

export function readNotes(profiles: Profiles, profile: string, target: OwnTarget): Notes {
  const { name, limit } = FILES[target];
  const path = join(profiles.dir(profile), 'memories', name);
  return {
    name: verbatim(name),
    path,
    entries: entriesIn(path),
    limit: profiles.settings(profile).memory[limit],
    save(entries) {
      mkdirSync(dirname(path), { recursive: true });
      writeText(path, entries.length > 0 ? `${joinEntries(entries)}\n` : '');
    },
  };
}

/** The entry that is `match`, or else the only one that contains it. */
export function findEntry({ name, entries }: Notes, match: string): string {
  if (entries.includes(match)) return match;
  const [found, ...others] = new Set(entries.filter((entry) => entry.includes(match)));
  if (found === undefined) {
    throw new Refusal(
      `No entry of ${name.en} has that text. It may have been changed in the meantime.`,
      `${name.zh} 中没有包含这段文字的条目，它可能已被修改。`,
    );
  }
  if (others.length === 0) return found;
  throw new Refusal(
    `${others.length + 1} entries of ${name.en} have that text. Quote more of the one that you mean.`,
    `${name.zh} 中有 ${others.length + 1} 个条目包含这段文字。请多引用一些。`,
  );
}

/** What an edit comes to, if anything. A text that is there already is not written again, so that is not its work. */
export function effectOf({ entries }: Notes, edit: MemoryEdit): MemoryEdit | undefined {
  const after = edit.after !== null && entries.includes(edit.after) ? null : edit.after;
  return edit.before === edit.after || (edit.before ?? after) === null ? undefined : { ...edit, after };
}

/** The entries after an edit. Refuses one that they have no room for. */
export function withEdit(notes: Notes, { before, after }: MemoryEdit): string[] {
  const { name, limit, entries: now } = notes;
  if (SEPARATOR.test(after ?? '')) {
    throw new Refusal(
      'A line with only § separates entries, so an entry cannot hold one. Add them one at a time.',
      '单独一行的 § 用于分隔条目，不能出现在条目中。请逐条添加。',
    );
  }
  const added = after === null ? [] : [after];
  const entries = before === null ? [...now, ...added] : now.toSpliced(now.indexOf(before), 1, ...added);
  const size = sizeOf(entries);
  // A file that is over its limit already may still shrink.
  if (size <= limit || size <= sizeOf(now)) return entries;
  throw new Refusal(
    `With that, ${name.en} would have ${size} characters, and its limit is ${limit}. Shorten or remove an entry first.`,
    `${name.zh} 将达到 ${size} 个字符，而上限是 ${limit}。请先缩短或删除一些条目。`,
  );
}
