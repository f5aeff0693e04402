// Fitting texts into a number of bytes. In UTF-8, bytes follow a model's tokens more closely than characters do.

/** A text that is cut shorter than this says little more than that it was cut. */
const LEAST_SHARE = 600;
const BETWEEN = '\n\n'.length;

export const sizeOf = (texts: string[]): number =>
  texts.reduce((sum, text) => sum + Buffer.byteLength(text) + BETWEEN, 0);

/** As much of the start as `bytes` hold, in whole characters. */
export const startOf = (text: string, bytes: number): string =>
  text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);

/** A character takes up to three bytes for each of its UTF-16 units. */
function endOf(text: string, bytes: number): string {
  let end = text.slice(text.length - Math.min(bytes, text.length));
  while (Buffer.byteLength(end) > bytes) end = end.slice(Math.ceil((Buffer.byteLength(end) - bytes) / 3));
  return end.toWellFormed();
}

/** The start and the end, since a text often closes with what to do or where its files are. */
function cut(text: string, bytes: number, whereabouts: string): string {
  const note = `…\n[Cut from ${text.length} characters. ${whereabouts}]\n…`;
  const quarter = Math.floor(Math.max(bytes - sizeOf([note]), 0) / 4);
  return startOf(text, 3 * quarter) + note + endOf(text, quarter);
}

/** When there are more than `most`, those in the middle become one. */
function folded(texts: string[], most: number): string[] {
  if (texts.length <= most) return texts;
  const first = Math.floor((most - 1) / 2);
  const last = texts.length - first;
  return [...texts.slice(0, first), texts.slice(first, last).join('\n\n'), ...texts.slice(last)];
}

/** The most that any one may take, when those that need less leave the rest to the others. */
function shareOf(texts: string[], room: number): number {
  const sizes = texts.map((text) => sizeOf([text])).sort((a, b) => a - b);
  let left = room;
  for (const [done, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - done));
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

/** The texts, as paragraphs within `room`. `keep` is given each one that is cut, and says where all of it can be read. */
export function fitted(texts: string[], room: number, keep: (whole: string) => string): string[] {
  if (sizeOf(texts) <= room) return texts;
  const parts = folded(texts, Math.max(1, Math.floor(room / LEAST_SHARE)));
  const share = shareOf(parts, room);
  return parts.map((text) => (sizeOf([text]) <= share ? text : cut(text, share, keep(text))));
}
