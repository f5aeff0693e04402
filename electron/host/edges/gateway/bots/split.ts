// Cuts Markdown into messages that a platform will take.
import type { Adapter } from './adapter.ts';

const BREAKS = ['\n\n', '\n', ' '];
const FENCE = /^ {0,3}(`{3,10}|~{3,10})([\w+#-]{0,20})$/gm;

const graphemes = new Intl.Segmenter();

/** At the best break in the second half of `room`, else between two characters as a reader sees them. */
function cutIn(text: string, room: number): number {
  if (text.length <= room) return text.length;
  const head = text.slice(0, room);
  const ends = BREAKS.map((gap) => head.lastIndexOf(gap) + gap.length);
  return (
    ends.find((end) => end > room / 2) ??
    (graphemes.segment(text.slice(0, room + 2)).containing(room)?.index || room)
  );
}

/** The code block that `text` ends in the middle of. */
function openFence(text: string): { line: string; marks: string } | undefined {
  let open: { line: string; marks: string } | undefined;
  for (const [line, marks = '', language] of text.matchAll(FENCE)) {
    if (!open) open = { line, marks };
    else if (!language && marks.startsWith(open.marks)) open = undefined;
  }
  return open;
}

/** A code block that is cut is closed, and opened again in the next message. */
export function split(markdown: string, { limit, render }: Pick<Adapter, 'limit' | 'render'>): string[] {
  const parts: string[] = [];
  let [rest, reopening, room] = [markdown, '', limit];
  while (rest.trim()) {
    const cut = cutIn(rest, room);
    const head = reopening + rest.slice(0, cut);
    const fence = openFence(head);
    const part = fence ? `${head.trimEnd()}\n${fence.marks}` : head.trimEnd();
    const { length } = render(part);
    if (length > limit && room > 1) {
      room = Math.max(1, Math.floor((cut * limit) / length) - 1);
    } else {
      if (length > 0) parts.push(part);
      [rest, reopening, room] = [rest.slice(cut), fence ? `${fence.line}\n` : '', limit];
    }
  }
  return parts;
}
