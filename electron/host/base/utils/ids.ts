import { randomBytes } from 'node:crypto';

/** A random id such as `t_4f2a91c0`. They are short enough to type, so `taken` rules out a repeat. */
export function newId(prefix: string, taken: (id: string) => boolean): string {
  const id = `${prefix}_${randomBytes(4).toString('hex')}`;
  return taken(id) ? newId(prefix, taken) : id;
}
