// The numbers of an odt's headings, which are in no text but follow from its outline style.
import type { OfficeContentNode } from 'officeparser';
import { numeral } from './numerals.ts';
import { lineOf, rootOf, type Tag } from './xml.ts';

const FORMATS: Record<string, string | undefined> = {
  '': 'none',
  a: 'lowerLetter',
  A: 'upperLetter',
  i: 'lowerRoman',
  I: 'upperRoman',
  一: 'chineseCounting',
  '①': 'decimalEnclosedCircle',
};
const LEVELS = 10;
/** A list numbers its own headings, and those that were deleted have no number. */
const PASSED_OVER = ['text:list', 'text:tracked-changes'];

const allIn = (tag: Tag, name: string): Tag[] =>
  [...tag.children].flatMap((child) => {
    if (child.tagName === name) return child;
    return PASSED_OVER.includes(child.tagName) ? [] : allIn(child, name);
  });

const formatOf = (level?: Tag): string =>
  FORMATS[level?.getAttribute('style:num-format')?.charAt(0) ?? ''] ?? '';

const keyOf = (text = ''): string => text.replaceAll(/\s/g, '');

/** For each heading's text, its labels in the order in which it occurs. */
function labelsIn(parts: Map<string, string>): Map<string, string[]> {
  const labels = new Map<string, string[]>();
  const common = rootOf(parts.get('styles.xml'));
  const levels = allIn(common, 'text:outline-level-style');
  if (levels.every((level) => formatOf(level) === 'none')) return labels;
  const levelAt = (at: number): Tag | undefined =>
    levels.find((it) => it.getAttribute('text:level') === `${at + 1}`);
  const startAt = (at: number): number => Number(levelAt(at)?.getAttribute('text:start-value') ?? 1);

  const content = rootOf(parts.get('content.xml'));
  const styles = new Map(
    [common, content]
      .flatMap((root) => allIn(root, 'style:style'))
      .map((it) => [it.getAttribute('style:name'), it]),
  );
  const listOf = (heading: Tag): string =>
    lineOf(styles.get(heading.getAttribute('text:style-name')), (it) =>
      styles.get(it.getAttribute('style:parent-style-name')),
    )
      .map((it) => it.getAttribute('style:list-style-name'))
      .find((name) => name !== null) ?? 'Outline';

  let counts: number[] = [];
  function labelOf(heading: Tag): string {
    const at = Math.min(Number(heading.getAttribute('text:outline-level')) || 1, LEVELS) - 1;
    if (listOf(heading) !== 'Outline' || heading.getAttribute('text:is-list-header') === 'true') return '';
    const restarts = heading.getAttribute('text:restart-numbering') === 'true';
    const last = restarts ? undefined : counts[at];
    const number =
      last === undefined ? Number(heading.getAttribute('text:start-value') ?? startAt(at)) : last + 1;
    counts = [...Array.from({ length: at }, (_, above) => counts[above] ?? startAt(above)), number];
    const level = levelAt(at);
    if (!level || formatOf(level) === 'none') return '';
    const numerals = counts.map((count, each) => numeral(count, formatOf(levelAt(each))));
    const shown = numerals.slice(-Number(level.getAttribute('text:display-levels') ?? 1)).filter(Boolean);
    const [before, after] = ['prefix', 'suffix'].map((side) => level.getAttribute(`style:num-${side}`) ?? '');
    return `${before}${shown.join('.')}${after}`.trim();
  }
  for (const heading of allIn(content, 'text:h')) {
    const key = keyOf(heading.textContent);
    labels.set(key, [...(labels.get(key) ?? []), labelOf(heading)]);
  }
  return labels;
}

/** `parts` are the package's, by name. */
export function outline(content: OfficeContentNode[], parts: Map<string, string>): void {
  const labels = labelsIn(parts);
  for (const node of content) {
    const label = node.type === 'heading' && labels.get(keyOf(node.text))?.shift();
    if (label) node.children?.unshift({ type: 'text', text: `${label} ` });
  }
}
