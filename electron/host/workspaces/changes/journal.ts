// What the next host needs in order to tell whose the unrecorded changes are, should this one die: when calls began
// and ended, and which paths they touched. The file's own time is the last at which the run was seen at work. It is a
// plain file, since a database would wait for the disk at every step.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';

const BEAT_MS = 1000;

/** A time in which calls ran without a break. */
export interface Span {
  from: number;
  to: number;
}

export interface Journal {
  began(): void;
  ended(): void;
  touched(path: string): void;
  /** Deletes it too if all that the run did `isRecorded`. The next note starts another. */
  close(isRecorded: boolean): void;
}

export interface Remains {
  /** The last has no end if the host died during a call. */
  spans: Span[];
  touched: Set<string>;
  seenAt: number;
}

const fileOf = (home: string, subject: string): string => join(home, 'kanban', 'recording', subject);

/** On a full disk it may lack a note. A change of the agent's then starts unticked, which loses nothing. */
export function openJournal(home: string, subject: string, isAtWork: () => boolean): Journal {
  const file = fileOf(home, subject);
  const paths = new Set<string>();
  let open: { fd: number; beat: NodeJS.Timeout } | undefined;

  /** A command may touch thousands of files at once, so those of one turn of the event loop are noted together. */
  let unwritten = '';
  let due: NodeJS.Immediate | undefined;

  function note(line = ''): void {
    const lines = unwritten + line;
    clearImmediate(due);
    [unwritten, due] = ['', undefined];
    try {
      if (!open) {
        fs.mkdirSync(dirname(file), { recursive: true });
        open = {
          fd: fs.openSync(file, 'w', 0o600),
          beat: setInterval(() => isAtWork() && note(), BEAT_MS).unref(),
        };
      }
      if (lines) fs.writeSync(open.fd, lines);
      fs.futimesSync(open.fd, new Date(), new Date());
    } catch {
      // See above.
    }
  }

  return {
    began: () => note(`+${Date.now()}\n`),
    ended: () => note(`-${Date.now()}\n`),
    touched(path) {
      if (!paths.has(path)) unwritten += `/${encodeURIComponent(path)}\n`;
      paths.add(path);
      due ??= setImmediate(note);
    },
    close(isRecorded) {
      if (due) note();
      if (!open) return;
      clearInterval(open.beat);
      fs.closeSync(open.fd);
      open = undefined;
      paths.clear();
      if (isRecorded) removeJournal(home, subject);
    },
  };
}

export const removeJournal = (home: string, subject: string): void =>
  fs.rmSync(fileOf(home, subject), { force: true });

/** Nothing when the run was not at work as its host died. */
export function readJournal(home: string, subject: string): Remains | undefined {
  const file = fileOf(home, subject);
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const remains: Remains = { spans: [], touched: new Set(), seenAt: Math.round(stats.mtimeMs) };
  // What follows the last line feed was cut short.
  for (const line of fs.readFileSync(file, 'utf8').split('\n').slice(0, -1)) {
    const [mark, rest, last] = [line[0], line.slice(1), remains.spans.at(-1)];
    if (mark === '/') remains.touched.add(decodeURIComponent(rest));
    else if (mark === '+') remains.spans.push({ from: Number(rest), to: Infinity });
    else if (last) last.to = Number(rest);
  }
  return remains;
}
