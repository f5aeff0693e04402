// A folder on another machine, which may have no more than busybox. Each step handles many files in one command.
import { constants } from 'node:fs';
import { posix } from 'node:path';
import type { Entry, Listing } from '#host/state/changes/entry.ts';
import { quote } from '#shared/text.ts';
import { LIMITS } from '#shared/workspace.ts';
import { batchesOf, type Folder, hashOf, requireInside } from './folder.ts';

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

/** Prints `mode size time path` of everything, a NUL, then `hash path` of the files. The second forms are BSD's. */
function listScript(skipped: string[]): string {
  const find = `find . ${skipped.map((name) => `-name ${quote(name)} -prune -o`).join(' ')} ! -name .`;
  const most = LIMITS.folderEntries;
  return `[ $(${find} -print 2>/dev/null | head -n ${most + 1} | wc -l) -le ${most} ] || exit 0
if stat -c %f . >/dev/null 2>&1; then set -- -c '%f %s %Y %n'; else stat -f %Xp . >/dev/null || exit; set -- -f '%Xp %z %m %N'; fi
${find} -exec stat "$@" {} + 2>/dev/null
printf '\\0'
if command -v sha256sum >/dev/null; then set -- sha256sum; else set -- shasum -a 256; fi
${find} -type f -size -${LIMITS.fileBytes + 1}c -exec "$@" {} + 2>/dev/null || :`;
}

/** A name may hold a line feed, so a record ends only where the next begins. */
const recordsIn = (text: string, start: string): string[][] =>
  [...text.matchAll(new RegExp(`${start}\\./(.*?)\\n(?=${start}\\./|$)`, 'gsy'))].map((match) =>
    match.slice(1),
  );

const ESCAPES: Record<string, string> = { n: '\n', r: '\r' };

function parseListing(stats: string, hashes: string): Listing {
  const listing: Listing = new Map();
  for (const [hex = '', size, time, path = ''] of recordsIn(
    stats,
    String.raw`([0-9a-fA-F]+) (\d+) (-?\d+) `,
  )) {
    const mode = parseInt(hex, 16);
    const kind = KINDS[mode & constants.S_IFMT];
    if (!kind) continue;
    const bytes = kind === 'folder' ? 0 : Number(size);
    listing.set(path, { kind, size: bytes, mode: mode & 0o777, hash: null, stamp: `${time}:${size}` });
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

  // Each is copied aside first, so that the length which goes ahead of it is true.
  const read: Folder['read'] = async (items) => {
    let output = await inRoot([
      `t=$(mktemp); trap 'rm -f "$t"' EXIT`,
      `send() { if "$@" >"$t" 2>/dev/null; then wc -c <"$t"; cat "$t"; else echo gone; fi; }`,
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

  return {
    read,
    async list(skipped) {
      const output = await ask(
        `cd ${quote(root)} 2>/dev/null || { printf '\\0'; exit 0; }\n${listScript(skipped)}`,
      );
      const [stats = '', hashes] = output.toString().split('\0');
      if (hashes === undefined) return null;
      const listing = parseListing(stats, hashes);
      for (const links of batchesOf([...listing].filter(([, { kind }]) => kind === 'link'))) {
        const targets = await read(links);
        links.forEach(([, entry], index) => (entry.hash = targets[index] ? hashOf(targets[index]) : null));
      }
      return listing;
    },
    async write(items) {
      const bundle = quote(await upload(Buffer.concat(items.map(([, , content]) => content))));
      let offset = 1;
      const steps = items.map(([path, { kind, mode }, content]) => {
        const target = word(path);
        const bytes = `tail -c +${offset} ${bundle} 2>/dev/null | head -c ${content.length}`;
        offset += content.length;
        if (kind === 'folder') return `mkdir -p ${target}`;
        const clear = `mkdir -p ${quote(posix.dirname(`./${path}`))}; rm -f ${target}`;
        if (kind === 'link') return `${clear}; ln -s -- ${quote(content.toString())} ${target}`;
        return `${clear}; ${content.length > 0 ? bytes : ':'} >${target}; chmod ${mode.toString(8)} ${target}`;
      });
      await ask(
        [`set -e; mkdir -p ${quote(root)}; cd ${quote(root)}`, ...steps, `rm -f ${bundle}`].join('\n'),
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
