// Text documents and slides, of Office and of OpenDocument.
import { text as textIn } from 'node:stream/consumers';
import { type OfficeContentNode, OfficeParser, type OfficeParserAST } from 'officeparser';
import { extensionOf } from '#shared/documents.ts';
import { paragraphs, squeezed } from '#shared/text.ts';
import { oldFormat } from './faults.ts';
import { type Converted, markdownReader } from './markdown.ts';
import { checkPackage, isOldContainer } from './package.ts';
import type { Reader } from './reader.ts';
import { shifted } from './scripts.ts';

function typeOf(name: string): 'docx' | 'pptx' | 'odt' | 'odp' {
  const extension = extensionOf(name);
  if (extension === 'odt' || extension === 'odp') return extension;
  return extension.startsWith('p') ? 'pptx' : 'docx';
}

const textNode = (text: string): OfficeContentNode => ({ type: 'text', text });

/** Of how a text looks, only what changes its meaning is kept. */
function keepMeaning(node: OfficeContentNode): void {
  const { superscript, subscript, strikethrough } = node.formatting ?? {};
  node.formatting = { strikethrough };
  if (node.type === 'text' && node.text && (superscript || subscript))
    node.text = shifted(node.text, superscript ? 'up' : 'down');
}

/** Writes into the text what Markdown has no place for: comments, charts, and the numbers of slides. */
function annotate(node: OfficeContentNode): OfficeContentNode[] {
  // It comes as a table of its figures.
  if (node.type === 'chart') return [{ type: 'paragraph', children: [textNode('(A chart)')] }, node];
  keepMeaning(node);
  node.notes &&= node.notes.flatMap(annotate);
  node.children &&= node.children.flatMap(annotate);
  const comments = (node.comments ?? []).map(({ text = '', metadata }) => {
    const author = metadata && 'author' in metadata && metadata.author;
    return textNode(` (Comment${author ? ` by ${author}` : ''}: ${squeezed(text)})`);
  });
  delete node.comments;
  if (node.type === 'slide') {
    const children = [
      textNode(`Slide ${node.metadata?.slideNumber}${node.metadata?.hidden ? ' (hidden)' : ''}`),
    ];
    node.children?.unshift({ type: 'heading', metadata: { level: 2 }, children });
  }
  if (!node.children) return [node, ...comments];
  node.children.push(...comments);
  return [node];
}

function margins({ auxiliary }: OfficeParserAST, part: 'headers' | 'footers', label: string): string {
  const texts = new Set(auxiliary?.[part]?.map(({ text = '' }) => squeezed(text)).filter(Boolean));
  return texts.size > 0 ? `(${label}: ${[...texts].join(' ')})` : '';
}

/** The library leaves out the numbers that paragraphs take from their styles. */
const OUTLINES = {
  docx: { parts: ['word/styles.xml', 'word/numbering.xml'], load: () => import('./docx-outline.ts') },
  odt: { parts: ['styles.xml', 'content.xml'], load: () => import('./odt-outline.ts') },
  pptx: undefined,
  odp: undefined,
};

/** Gives the text of the parts that are wanted. */
async function check(name: string, bytes: Buffer, wanted: string[] = []): Promise<Map<string, string>> {
  const parts = new Map<string, string>();
  await checkPackage(name, bytes, async (part, content) => {
    if (wanted.includes(part)) parts.set(part, await textIn(content));
  });
  if (isOldContainer(bytes)) throw oldFormat(name);
  return parts;
}

async function convert(name: string, bytes: Buffer): Promise<Converted> {
  const outlining = OUTLINES[typeOf(name)];
  const parts = await check(name, bytes, outlining?.parts);
  const tree = await OfficeParser.parseOffice(bytes, {
    fileType: typeOf(name),
    extractAttachments: true,
    ignoreSlideMasters: true,
    ignoreInternalLinks: true,
  });
  (await outlining?.load())?.outline(tree.content, parts);
  tree.content = tree.content.flatMap(annotate);
  // It would become front matter.
  tree.metadata = {};
  const { value } = await tree.to('md', {
    generateIds: false,
    maxInlineImageBytes: 0,
    mdConfig: { fallbackToHtml: false },
  });
  const pictures = tree.attachments.filter(({ type }) => type === 'image');
  return {
    markdown: paragraphs(
      margins(tree, 'headers', 'Page header'),
      value.trim(),
      margins(tree, 'footers', 'Page footer'),
    ),
    pictures: new Map(pictures.map((picture) => [picture.name, picture.data])),
  };
}

const asMarkdown = markdownReader(convert);

export const proseReader: Reader = {
  ...asMarkdown,
  async preview(name, bytes) {
    if (typeOf(name) !== 'docx') return asMarkdown.preview(name, bytes);
    await check(name, bytes);
    return { kind: 'docx', data: bytes.toString('base64') };
  },
};
