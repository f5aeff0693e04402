import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { Refusal } from '#shared/refusal.ts';
import { quote } from '#shared/text.ts';
import type { Files } from '../backend.ts';
import type { Transport } from '../transport.ts';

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

    // The bytes go over a channel of their own, and reach the file only once all have arrived.
    async write(path, content) {
      const channel = await transport.exec(
        `mkdir -p ${quote(posix.dirname(path))} && t=$(mktemp) || exit; trap 'rm -f "$t"' EXIT; ` +
          `cat >"$t" && [ $(wc -c <"$t") -eq ${content.length} ] && cat "$t" >${quote(path)}`,
      );
      // A failed write shows in the exit code.
      channel.stdin.on('error', () => {}).end(content);
      channel.stdout.resume();
      const [complaint, code] = await Promise.all([text(channel.stderr), channel.closed]);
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
