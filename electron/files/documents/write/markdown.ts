import type { Definition, FootnoteDefinition, Nodes, Root } from 'mdast';
import remarkCjkFriendly from 'remark-cjk-friendly';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';

export interface Parsed {
  root: Root;
  /** By identifier. */
  definitions: Map<string, Definition>;
  footnotes: FootnoteDefinition[];
  /** Their addresses. */
  pictures: string[];
}

const allOf = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(allOf) : [])];

/** The same dialect that the app shows. */
export function parseMarkdown(markdown: string): Parsed {
  const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false }).use(remarkCjkFriendly);
  // XML cannot hold these, and Word refuses a file that has one.
  const root = parser.parse(markdown.replaceAll(/(?![\t\n\r])\p{Cc}|[\uFFFE\uFFFF]/gu, ''));
  const nodes = allOf(root);
  const definitions = new Map(
    nodes.filter((node) => node.type === 'definition').map((node) => [node.identifier, node]),
  );
  const pictures = nodes.flatMap((node) => {
    if (node.type === 'imageReference') return definitions.get(node.identifier)?.url ?? [];
    return node.type === 'image' ? node.url : [];
  });
  const footnotes = nodes.filter((node) => node.type === 'footnoteDefinition');
  return { root, definitions, footnotes, pictures: [...new Set(pictures)] };
}
