// A folder on another machine, which may have no more than busybox. Each step handles many files in one command.
import { constants } from 'node:fs';
import { posix } from 'node:path';
import { type Entry, foldersAbove, type Listing } from '#host/state/changes/entry.ts';
import { quote } from '#shared/text.ts';
import { LIMITS } from '#shared/workspace.ts';
import { batchesOf, CACHES, type Folder, hashOf, requireInside, wholeOf } from './folder.ts';
import { secretsIn, whyUnread } from './unread.ts';

export interface RemoteShell {
  /** The script's output. It rejects with that output when the script fails. */
  ask(this: void, script: string): Promise<Buffer>;
  /** Puts bytes in a temporary file, and gives its path. */
  upload(this: void, content: Buffer): Promise<string>;
}

const KINDS: Record<number, Entry['kind'] | undefined> = {
  [constants.S_IFREG]: 'file',
  [constants.S_IFDIR]: 'folder',
  [constants.S_IFLNK]: 'link',
};

const word = (path: string): string => quote(`./${requireInside(path)}`);

/**
 * Prints `mode size mtime ctime path` of the folder and all in it, a NUL, then `hash path` of the files; or nothing
 * when there are too many. It does not look into what `closed`, some tests of find's, picks. The second forms are BSD's.
 */
function listScript(closed: string[]): string {
  const stops = `\\( ${closed.join(' -o ') || '-path none'} \\) -prune`;
  const most = LIMITS.folderEntries + 1;
  return `[ $(find . ${stops} -o -print 2>/dev/null | head -n ${most + 1} | wc -l) -le ${most} ] || exit 0
if stat -c %f . >/dev/null 2>&1; then set -- -c '%f %s %Y %.3Z %n'; else stat -f %Xp . >/dev/null || exit; set -- -f '%Xp %z %m %c %N'; fi
stat "$@" ./
find . ${stops} -exec stat "$@" {} + -o ! -name . -exec stat "$@" {} + 2>/dev/null
printf '\\0'
if command -v sha256sum >/dev/null; then set -- sha256sum; else set -- shasum -a 256; fi
find . ${stops} -o -type f -size -${LIMITS.fileBytes + 1}c -exec "$@" {} + 2>/dev/null || :`;
}

const named = (name: string): string => `-name ${quote(name)}`;
const located = (path: string): string => `-path ${quote(`./${path.replaceAll(/[\\*?[]/g, '\\$&')}`)}`;

/** Hooks and monitors are programs, which an agent may have written. */
const LIST_IGNORED =
  'git -c core.fsmonitor=false ls-files -z --others --ignored --exclude-standard --directory 2>/dev/null || :';
const MOST_IGNORED_FOLDERS = 200;

/** Seconds as `stat` and `date` print them, with a fraction where they can. */
const millisecondsOf = (text: string): number => parseFloat(text.replace(',', '.')) * 1000;

/** A name may hold a line feed, so a record ends only where the next begins. */
const recordsIn = (text: string, start: string): string[][] =>
  [...text.matchAll(new RegExp(`${start}\\./(.*?)\\n(?=${start}\\./|$)`, 'gsy'))].map((match) =>
    match.slice(1),
  );

const ESCAPES: Record<string, string> = { n: '\n', r: '\r' };

function parseListing(stats: string, hashes: string): Listing {
  const listing: Listing = new Map();
  for (const [hex = '', size, time, changed = '', path = ''] of recordsIn(
    stats,
    String.raw`([0-9a-fA-F]+) (\d+) (-?\d+) ([\d.,]+) `,
  )) {
    const mode = parseInt(hex, 16);
    const kind = KINDS[mode & constants.S_IFMT];
    if (!kind) continue;
    const bytes = kind === 'folder' ? 0 : Number(size);
    listing.set(path, {
      kind,
      size: bytes,
      mode: mode & 0o777,
      hash: null,
      stamp: `${time}:${size}`,
      changedAt: millisecondsOf(changed),
    });
  }
  for (const [escaped, hash = '', name = ''] of recordsIn(hashes, String.raw`(\\?)([0-9a-f]{64}) [ *]`)) {
    const entry = listing.get(
      escaped ? name.replaceAll(/\\(.)/g, (_, it: string) => ESCAPES[it] ?? it) : name,
    );
    if (entry) Object.assign(entry, { hash, stamp: hash });
  }
  return listing;
}

export function remoteFolder({ ask, upload }: RemoteShell, root: string): Folder {
  const inRoot = (lines: string[]): Promise<Buffer> =>
    ask([`set -e; cd ${quote(root)}`, ...lines].join('\n'));

  // Each is copied aside first, so that the length which goes ahead of it is true. One that can be read but not
  // copied has not gone.
  const read: Folder['read'] = async (items) => {
    let output = await inRoot([
      `t=$(mktemp); trap 'rm -f "$t"' EXIT`,
      `full() { echo "No room in \${t%/*}"; exit 1; }`,
      `send() { if "$@" >"$t" 2>/dev/null; then wc -c <"$t"; cat "$t"; elif "$@" >/dev/null 2>&1; then full; else echo gone; fi; }`,
      ...items.map(([path, { kind }]) => `send ${kind === 'link' ? 'readlink -n' : 'cat'} ${word(path)}`),
    ]);
    return items.map(() => {
      const start = output.indexOf('\n') + 1;
      const length = Number(output.subarray(0, start).toString());
      const content = Number.isNaN(length) ? null : output.subarray(start, start + length);
      output = output.subarray(start + (content?.length ?? 0));
      return content;
    });
  };

  async function listing(closed: string[]): Promise<Listing | null> {
    const output = await ask(
      `cd ${quote(root)} 2>/dev/null || { printf '\\0'; exit 0; }\n${listScript(closed)}`,
    );
    const [stats = '', hashes] = output.toString().split('\0');
    if (hashes === undefined) return null;
    const found = parseListing(stats, hashes);
    for (const links of batchesOf([...found].filter(([, { kind }]) => kind === 'link'))) {
      const targets = await read(links);
      links.forEach(([, entry], index) => (entry.hash = targets[index] ? hashOf(targets[index]) : null));
    }
    return found;
  }

  /** Past the limit on entries it leaves out the folders that git ignores, and if that is not enough, everything. */
  async function listToRecord(): Promise<Listing> {
    const closed = [located('.git'), ...CACHES.map(named)];
    const whole = await listing(closed);
    if (whole) return whole;
    const ignored = (await inRoot([LIST_IGNORED]))
      .toString()
      .split('\0')
      .flatMap((path) => (path.endsWith('/') ? [path.slice(0, -1)] : []))
      .slice(0, MOST_IGNORED_FOLDERS);
    const rest = await listing([...closed, ...ignored.map(located), `-type d ${named('.git')}`]);
    for (const [path, entry] of rest ?? []) {
      if (ignored.includes(path)) Object.assign(entry, { unread: 'too_many', ignored: true });
      else if (entry.kind === 'folder' && path.endsWith('/.git')) entry.unread = 'too_many';
    }
    return (
      rest ?? new Map([['', { kind: 'folder', size: 0, mode: 0, hash: null, stamp: '', unread: 'too_many' }]])
    );
  }

  return {
    here: null,
    read,
    async list(skipped) {
      const found = await listing(skipped.map(named));
      return found && new Map([...found].filter(([path]) => path && !skipped.includes(posix.basename(path))));
    },
    async survey() {
      const found = await listToRecord();
      const askedAt = Date.now();
      const [time = '', user] = (await ask('date +%s.%N; echo "$HOME"')).toString().split('\n');
      const delay = (Date.now() - askedAt) / 2;
      const offset = askedAt + delay - millisecondsOf(time);
      const isSecret = secretsIn(root, null, user);
      for (const [path, entry] of found) {
        entry.unread = whyUnread(path, isSecret) ?? entry.unread;
        if (entry.unread) entry.hash = null;
        if (path && isSecret(foldersAbove(path).at(-1) ?? '')) found.delete(path);
      }
      const isExact = /\.\d/.test(time) && found.values().some(({ changedAt = 0 }) => changedAt % 1000 !== 0);
      for (const entry of found.values()) entry.changedAt = (entry.changedAt ?? 0) + offset;
      return { listing: found, slackMs: delay + (isExact ? 10 : 1000) };
    },
    async write(pieces) {
      const items = await Promise.all(
        pieces.map(async ([path, entry, content]) => [path, entry, await wholeOf(content)] as const),
      );
      const bundle = quote(await upload(Buffer.concat(items.map(([, , content]) => content))));
      let offset = 1;
      const steps = items.map(([path, { kind, mode }, content]) => {
        const target = word(path);
        const bytes = `tail -c +${offset} ${bundle} 2>/dev/null | head -c ${content.length}`;
        offset += content.length;
        if (kind === 'folder') return `mkdir -p ${target}`;
        const parent = quote(posix.dirname(`./${path}`));
        const draft = `mkdir -p ${parent}; d=${parent}/.troupe-$$.part`;
        if (kind === 'link') return `${draft}; ln -s -- ${quote(content.toString())} "$d"; place ${target}`;
        return `${draft}; ${content.length > 0 ? bytes : ':'} >"$d"; put ${content.length} ${mode.toString(8)} ${target}`;
      });
      await ask(
        [
          `set -e; d=; trap 'rm -f "$d" "$b"' EXIT; b=${bundle}; mkdir -p ${quote(root)}; cd ${quote(root)}`,
          // `mv` would move the draft into a folder that a link leads to. Nothing else is removed first.
          `place() { [ ! -d "$1" ] || rm "$1"; mv -f "$d" "$1"; }`,
          `put() { [ $(wc -c <"$d") -eq $1 ] || { echo "No room for $3"; exit 1; }; chmod $2 "$d"; place "$3"; }`,
          ...steps,
        ].join('\n'),
      );
    },
    async remove(items) {
      for (const batch of batchesOf(items)) {
        await inRoot(
          batch.map(([path, { kind }]) =>
            kind === 'folder' ? `rmdir ${word(path)} 2>/dev/null || :` : `rm -f ${word(path)}`,
          ),
        );
      }
    },
  };
}
