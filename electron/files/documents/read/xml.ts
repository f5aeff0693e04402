import { DOMParser } from 'linkedom';

export interface Tag {
  children: Iterable<Tag>;
  tagName: string;
  textContent: string;
  getAttribute(name: string): string | null;
}

export const rootOf = (xml = '<none/>'): Tag =>
  new DOMParser().parseFromString(xml, 'text/xml').documentElement as unknown as Tag;

/** A style, then those that it is based on. They may form a ring. */
export function lineOf(style: Tag | undefined, parentOf: (style: Tag) => Tag | undefined): Tag[] {
  const line = new Set(style && [style]);
  for (const each of line) line.add(parentOf(each) ?? each);
  return [...line];
}
