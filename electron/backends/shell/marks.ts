export interface MarkListener {
  onData(chunk: Buffer): void;
  onMark(words: string[]): void;
}

/** Splits a stream into the protocol's marks and the bytes between them, however it is cut into chunks. */
export function markReader(token: string, listener: MarkListener): (chunk: Buffer) => void {
  const opening = Buffer.from(`\x1e${token}`);
  let held: Buffer = Buffer.alloc(0);

  const pass = (length: number): void => {
    if (length > 0) listener.onData(held.subarray(0, length));
    held = held.subarray(length);
  };

  return (chunk) => {
    held = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    for (let start = held.indexOf(opening); start >= 0; start = held.indexOf(opening)) {
      pass(start);
      const end = held.indexOf('\n');
      if (end < 0) return;
      const words = held.toString('utf8', opening.length, end).split(' ');
      held = held.subarray(end + 1);
      listener.onMark(words);
    }
    const last = held.lastIndexOf(0x1e);
    const mayOpen = last >= 0 && opening.subarray(0, held.length - last).equals(held.subarray(last));
    pass(mayOpen ? last : held.length);
  };
}
