// A docx's headings and numbers. Word works them out from styles as it shows the text, and a contract cites them.
import type { ListMetadata, OfficeContentNode } from 'officeparser';
import { numeral } from './numerals.ts';
import { lineOf, rootOf, type Tag } from './xml.ts';

const LEVELS = 9;

const childrenOf = (tag: Tag | undefined, name: string): Tag[] =>
  [...(tag?.children ?? [])].filter(({ tagName }) => tagName === `w:${name}`);

const childrenBy = (tag: Tag | undefined, name: string, key: string): Map<string | null, Tag> =>
  new Map(childrenOf(tag, name).map((child) => [child.getAttribute(`w:${key}`), child]));

const valueAt = (tag: Tag | undefined, ...path: string[]): string | undefined =>
  path.reduce((parent, name) => childrenOf(parent, name)[0], tag)?.getAttribute('w:val') ?? undefined;

interface Style {
  heading?: number;
  list?: string;
  level: number;
}

/** By id. Chinese Word's id for a heading is a bare digit, so only its name tells what it is. */
function stylesIn(xml: string | undefined): Map<string | null, Style> {
  const tags = childrenBy(rootOf(xml), 'style', 'styleId');
  const describe = (tag: Tag): Style => {
    const line = lineOf(tag, (each) => tags.get(valueAt(each, 'basedOn') ?? ''));
    const inherited = (name: string): string | undefined =>
      line.map((each) => valueAt(each, 'pPr', 'numPr', name)).find(Boolean);
    const heading = /^heading (\d)$/i.exec(valueAt(tag, 'name') ?? '')?.[1];
    return {
      heading: Number(heading) || undefined,
      list: inherited('numId'),
      level: Number(inherited('ilvl') ?? 0),
    };
  };
  return new Map([...tags].map(([id, tag]) => [id, describe(tag)]));
}

/** Counts one more paragraph of a list, and gives its label. Nothing for one that Word shows without. */
type Count = (
  list: string,
  level: number,
) => { label: string; number: number; isBullet: boolean } | undefined;

function counterOf(xml: string | undefined): Count {
  const root = rootOf(xml);
  const [lists, patterns] = [
    childrenBy(root, 'num', 'numId'),
    childrenBy(root, 'abstractNum', 'abstractNumId'),
  ];
  // Lists of one pattern count on from each other, unless one says where it starts.
  const counters = new Map<Tag, (number | undefined)[]>();
  const restarted = new Set<Tag | undefined>();
  return (id, level) => {
    const list = lists.get(id);
    const pattern = patterns.get(valueAt(list, 'abstractNumId') ?? '');
    if (!pattern || !(level >= 0 && level < LEVELS)) return undefined;
    const [levels, overrides] = [childrenBy(pattern, 'lvl', 'ilvl'), childrenBy(list, 'lvlOverride', 'ilvl')];
    const levelAt = (at: number): Tag | undefined =>
      childrenOf(overrides.get(String(at)), 'lvl')[0] ?? levels.get(String(at));
    const startAt = (at: number): number =>
      Number(valueAt(overrides.get(String(at)), 'startOverride') ?? valueAt(levelAt(at), 'start') ?? 0);

    const override = overrides.get(String(level));
    const restarts = valueAt(override, 'startOverride') !== undefined && !restarted.has(override);
    restarted.add(override);
    const before = counters.get(pattern) ?? [];
    const last = restarts ? undefined : before[level];
    const number = last === undefined ? startAt(level) : last + 1;
    const counts = [...Array.from({ length: level }, (_, at) => before[at] ?? startAt(at)), number];
    counters.set(pattern, counts);

    const isLegal = childrenOf(levelAt(level), 'isLgl').length > 0;
    const label = (valueAt(levelAt(level), 'lvlText') ?? '').replaceAll(/%(\d)/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      return numeral(counts[at] ?? startAt(at), isLegal ? 'decimal' : (valueAt(levelAt(at), 'numFmt') ?? ''));
    });
    const isBullet = valueAt(levelAt(level), 'numFmt') === 'bullet';
    return isBullet || label.trim() ? { label: label.trim(), number, isBullet } : undefined;
  };
}

/** Makes each paragraph the heading or the list item that Word shows. `parts` are the package's, by name. */
export function outline(content: OfficeContentNode[], parts: Map<string, string>): void {
  const styles = stylesIn(parts.get('word/styles.xml'));
  const count = counterOf(parts.get('word/numbering.xml'));
  function visit(node: OfficeContentNode): void {
    if (!['paragraph', 'heading', 'list'].includes(node.type)) return node.children?.forEach(visit);
    const own = (node.metadata ?? {}) as Partial<ListMetadata>;
    const style = styles.get(own.style ?? '');
    const [list = '', level = 0] =
      node.type === 'list' ? [own.listId, own.indentation] : [style?.list, style?.level];
    const item = count(list, level);
    if (style?.heading) {
      Object.assign(node, { type: 'heading', metadata: { level: style.heading } });
      if (item && !item.isBullet) node.children?.unshift({ type: 'text', text: `${item.label} ` });
    } else if (item) {
      const { label, number, isBullet } = item;
      const marker = isBullet || label === `${number}.` ? undefined : label;
      const listType = isBullet ? 'unordered' : 'ordered';
      Object.assign(node, {
        type: 'list',
        metadata: { listType, listId: list, indentation: level, itemIndex: number - 1, marker },
      });
    } else if (node.type === 'list') Object.assign(node, { type: 'paragraph', metadata: {} });
  }
  content.forEach(visit);
}
