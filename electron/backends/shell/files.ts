import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { diskFull, draftName } from '#files/write.ts';
import { Refusal } from '#shared/refusal.ts';
import { quote } from '#shared/text.ts';
import type { Files } from '../backend.ts';
import type { Transport } from '../transport.ts';

const MOST_LINKS = 40;

/** As `writeWhole` does: stdin goes into a draft beside the file, which takes its place once all bytes are there. */
const writeScript = (path: string, size: number): string =>
  [
    `export LC_ALL=C; f=${quote(path)}; mkdir -p ${quote(posix.dirname(path))} || exit`,
    `n=0; while [ -L "$f" ] && [ $((n += 1)) -le ${MOST_LINKS} ]; do`,
    'l=$(readlink "$f") || exit; case $l in /*) f=$l ;; *) f=${f%/*}/$l ;; esac; done',
    // Replacing a file would get past its being read-only. What is no file must not be replaced at all.
    'if [ -f "$f" ]; then true >>"$f" || exit; elif [ -e "$f" ] || [ -L "$f" ]; then exec cat >"$f"; fi',
    `t=\${f%/*}/${draftName()}; trap 'rm -f "$t"' EXIT; trap 'exit 1' HUP PIPE TERM`,
    `set -- $(stat -c '%a %u:%g' "$f" 2>/dev/null || stat -f '%Lp %u:%g' "$f" 2>/dev/null)`,
    '[ $# -eq 0 ] || umask 077',
    `cat >"$t" && [ $(wc -c <"$t") -eq ${size} ] || exit`,
    '[ $# -eq 0 ] || { chown "$2" "$t"; chmod "$1" "$t"; } 2>/dev/null',
    'mv -f "$t" "$f"',
  ].join('\n');

/** Files for a transport that has only a shell. `ask` gives a command's output, and throws it when the command fails. */
export function shellFiles(ask: (command: string) => Promise<Buffer>, transport: Transport): Files {
  return {
    async stat(path) {
      const answer = await ask(
        `f=${quote(path)}; if [ -d "$f" ]; then echo folder; elif [ -f "$f" ]; then ls -dnL "$f"; ` +
          `elif [ -e "$f" ]; then echo special; fi`,
      );
      const [kind, , , , size] = answer.toString().split(/\s+/);
      if (!kind) return null;
      return kind === 'folder' || kind === 'special' ? { kind } : { kind: 'file', size: Number(size) };
    },

    read: (path, limit) => ask(`head -c ${limit} ${quote(path)}`),

    // The bytes go over a channel of their own.
    async write(path, content) {
      const channel = await transport.exec(writeScript(path, content.length));
      // A failed write shows in the exit code.
      channel.stdin.on('error', () => {}).end(content);
      channel.stdout.resume();
      const [complaint, code] = await Promise.all([text(channel.stderr), channel.closed]);
      if (code !== 0 && /No space left|quota exceeded/i.test(complaint)) throw diskFull(path);
      if (code !== 0)
        throw complaint.trim()
          ? new Error(complaint.trim())
          : new Refusal(
              `The connection dropped while ${path} was being written.`,
              `写入 ${path} 时连接中断。`,
            );
    },

    async list(path) {
      const names = await ask(
        `cd ${quote(path)} && for f in * .[!.]* ..?*; do ` +
          `if [ -d "$f" ]; then printf '%s/\\0' "$f"; elif [ -e "$f" ] || [ -L "$f" ]; then printf '%s\\0' "$f"; fi; done`,
      );
      return names.toString().split('\0').slice(0, -1);
    },
  };
}
