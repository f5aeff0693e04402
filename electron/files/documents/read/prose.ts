// Text documents and slides, of Office and of OpenDocument.
import { text as textIn } from 'node:stream/consumers';
import { type OfficeContentNode, OfficeParser, type OfficeParserAST } from 'officeparser';
import type { Language } from '#shared/desktop.ts';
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

const ENGLISH = {
  chart: '(A chart)',
  comment: (author: string, text: string) => ` (Comment${author && ` by ${author}`}: ${text})`,
  slide: (number: string) => `Slide ${number}`,
  hidden: ' (hidden)',
  note: 'Note:',
  headers: (text: string) => `(Page header: ${text})`,
  footers: (text: string) => `(Page footer: ${text})`,
};

type Labels = typeof ENGLISH;

const LABELS: Record<Language, Labels> = {
  en: ENGLISH,
  zh: {
    chart: '（图表）',
    comment: (author, text) => `（${author && `${author} 的`}批注：${text}）`,
    slide: (number) => `幻灯片 ${number}`,
    hidden: '（已隐藏）',
    note: '备注：',
    headers: (text) => `（页眉：${text}）`,
    footers: (text) => `（页脚：${text}）`,
  },
};

const textNode = (text: string): OfficeContentNode => ({ type: 'text', text });

/** Of how a text looks, only what changes its meaning is kept. */
function keepMeaning(node: OfficeContentNode): void {
  const { superscript, subscript, strikethrough } = node.formatting ?? {};
  node.formatting = { strikethrough };
  if (node.type === 'text' && node.text && (superscript || subscript))
    node.text = shifted(node.text, superscript ? 'up' : 'down');
}

/** Writes into the text what Markdown has no place for: comments, charts, and the numbers of slides. */
function annotate(node: OfficeContentNode, labels: Labels): OfficeContentNode[] {
  // It comes as a table of its figures.
  if (node.type === 'chart') return [{ type: 'paragraph', children: [textNode(labels.chart)] }, node];
  keepMeaning(node);
  node.notes &&= node.notes.flatMap((note) => annotate(note, labels));
  node.children &&= node.children.flatMap((child) => annotate(child, labels));
  const comments = (node.comments ?? []).map(({ text = '', metadata }) => {
    const author = metadata && 'author' in metadata && metadata.author;
    return textNode(labels.comment(author || '', squeezed(text)));
  });
  delete node.comments;
  if (node.type === 'slide') {
    const children = [
      textNode(labels.slide(`${node.metadata?.slideNumber}`) + (node.metadata?.hidden ? labels.hidden : '')),
    ];
    node.children?.unshift({ type: 'heading', metadata: { level: 2 }, children });
  }
  if (!node.children) return [node, ...comments];
  node.children.push(...comments);
  return [node];
}

function margins({ auxiliary }: OfficeParserAST, part: 'headers' | 'footers', labels: Labels): string {
  const texts = new Set(auxiliary?.[part]?.map(({ text = '' }) => squeezed(text)).filter(Boolean));
  return texts.size > 0 ? labels[part]([...texts].join(' ')) : '';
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

async function convert(name: string, bytes: Buffer, language: Language = 'en'): Promise<Converted> {
  const labels = LABELS[language];
  const outlining = OUTLINES[typeOf(name)];
  const parts = await check(name, bytes, outlining?.parts);
  const tree = await OfficeParser.parseOffice(bytes, {
    fileType: typeOf(name),
    extractAttachments: true,
    ignoreSlideMasters: true,
    ignoreInternalLinks: true,
  });
  (await outlining?.load())?.outline(tree.content, parts);
  tree.content = tree.content.flatMap((node) => annotate(node, labels));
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
      margins(tree, 'headers', labels),
      // The library labels a speaker's note itself.
      value.trim().replaceAll(/^> \*\*Note:\*\*/gm, `> **${labels.note}**`),
      margins(tree, 'footers', labels),
    ),
    pictures: new Map(pictures.map((picture) => [picture.name, picture.data])),
  };
}

const asMarkdown = markdownReader(convert);

export const proseReader: Reader = {
  ...asMarkdown,
  async preview(name, bytes, language) {
    if (typeOf(name) !== 'docx') return asMarkdown.preview(name, bytes, language);
    await check(name, bytes);
    return { kind: 'docx', data: bytes.toString('base64') };
  },
};
