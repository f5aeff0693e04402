// Markdown as a Word document with real styles, lists, tables and footnotes.
import * as Word from 'docx';
import type { List, Nodes, PhrasingContent, RootContent, Table } from 'mdast';
import stringWidth from 'string-width';
import { type Fitted, fitImage } from '../read/image.ts';
import { type Parsed, parseMarkdown } from './markdown.ts';

/** Between an A4 page's margins: in twentieths of a point, and in pixels. */
const TEXT_WIDTH = 9026;
const PICTURE_ROOM = { width: 600, height: 860 };
const INDENT = 480;
const DEEPEST = 8;
const MONOSPACE = 'Consolas';
const SHADE = { type: Word.ShadingType.CLEAR, fill: 'F2F2F2' };

interface Context extends Omit<Parsed, 'pictures'> {
  pictures: Map<string, Fitted>;
  /** One for each list, so that each counts from its own start. */
  numberings: Word.INumberingOptions['config'][number][];
}

type Block = Word.Paragraph | Word.Table;

function pictureOf({ pictures }: Context, url: string, alt: string): Word.ImageRun {
  const { image, width, height } = pictures.get(url) as Fitted;
  const scale = Math.min(1, PICTURE_ROOM.width / width, PICTURE_ROOM.height / height);
  return new Word.ImageRun({
    type: image.mediaType === 'image/png' ? 'png' : 'jpg',
    data: Buffer.from(image.data, 'base64'),
    transformation: { width: width * scale, height: height * scale },
    altText: { name: alt, title: alt, description: alt },
  });
}

function runsOf(
  context: Context,
  nodes: PhrasingContent[],
  look: Word.IRunOptions = {},
): Word.ParagraphChild[] {
  const urlOf = (node: { url: string } | { identifier: string }): string =>
    'url' in node ? node.url : (context.definitions.get(node.identifier)?.url ?? '');
  const text = (value: string, more = {}): Word.TextRun[] =>
    value.split('\n').map((line, at) => new Word.TextRun({ ...look, ...more, text: line, break: at && 1 }));
  return nodes.flatMap((node): Word.ParagraphChild | Word.ParagraphChild[] => {
    switch (node.type) {
      case 'text':
        return text(node.value);
      case 'html':
        return text(/^<br\s*\/?>$/i.test(node.value) ? '\n' : node.value);
      case 'break':
        return new Word.TextRun({ break: 1 });
      case 'inlineCode':
        return text(node.value, { font: MONOSPACE });
      case 'strong':
        return runsOf(context, node.children, { ...look, bold: true });
      case 'emphasis':
        return runsOf(context, node.children, { ...look, italics: true });
      case 'delete':
        return runsOf(context, node.children, { ...look, strike: true });
      case 'link':
      case 'linkReference': {
        const link = urlOf(node);
        if (!/^(https?|mailto):/i.test(link)) return runsOf(context, node.children, look);
        const children = runsOf(context, node.children, { ...look, style: 'Hyperlink' });
        return new Word.ExternalHyperlink({ link, children });
      }
      case 'image':
      case 'imageReference':
        return pictureOf(context, urlOf(node), node.alt ?? '');
      case 'footnoteReference':
        return new Word.FootnoteReferenceRun(
          context.footnotes.findIndex(({ identifier }) => identifier === node.identifier) + 1,
        );
    }
  });
}

/** In characters: a column of figures stays narrow, and one of sentences wraps. */
const COLUMN_WIDTH = { least: 8, most: 40 };

const textOf = (node: Nodes): string =>
  'children' in node ? node.children.map(textOf).join('') : 'value' in node ? node.value : '';

function widthsOf(rows: Table['children'], count: number): number[] {
  const wanted = Array.from({ length: count }, (_, column) => {
    const widths = rows.map(({ children }) =>
      children[column] ? stringWidth(textOf(children[column])) + 3 : 0,
    );
    return Math.min(Math.max(COLUMN_WIDTH.least, ...widths), COLUMN_WIDTH.most);
  });
  const all = wanted.reduce((sum, it) => sum + it);
  return wanted.map((it) => Math.floor((TEXT_WIDTH * it) / all));
}

function tableOf(context: Context, { children: rows, align }: Table): Word.Table {
  const count = Math.max(...rows.map(({ children }) => children.length));
  const widths = widthsOf(rows, count);
  const cellOf = (content: PhrasingContent[], column: number, isHead: boolean): Word.TableCell => {
    const children = runsOf(context, content, isHead ? { bold: true } : {});
    const paragraph = new Word.Paragraph({
      children,
      style: 'Cell',
      alignment: align?.[column] ?? undefined,
    });
    return new Word.TableCell({
      children: [paragraph],
      width: { size: widths[column] as number, type: Word.WidthType.DXA },
      shading: isHead ? SHADE : undefined,
    });
  };
  return new Word.Table({
    width: { size: TEXT_WIDTH, type: Word.WidthType.DXA },
    columnWidths: widths,
    margins: { left: 100, right: 100 },
    rows: rows.map(({ children: cells }, row) => {
      const children = Array.from({ length: count }, (_, column) =>
        cellOf(cells[column]?.children ?? [], column, row === 0),
      );
      return new Word.TableRow({ children, tableHeader: row === 0 || undefined });
    }),
  });
}

interface Place {
  /** How many lists it is inside. */
  depth: number;
  style?: string;
}

function listOf(context: Context, { ordered, start, children: items }: List, place: Place): Block[] {
  const reference = `list${context.numberings.length}`;
  const level = Math.min(place.depth, DEEPEST);
  const levels = Array.from({ length: level + 1 }, (_, at) => ({
    level: at,
    start: start ?? 1,
    format: ordered ? Word.LevelFormat.DECIMAL : Word.LevelFormat.BULLET,
    text: ordered ? `%${at + 1}.` : '•',
    style: { paragraph: { indent: { left: INDENT * (at + 1), hanging: 360 } } },
  }));
  context.numberings.push({ reference, levels });
  return items.flatMap(({ children: blocks, checked }) => {
    const lead = blocks[0]?.type === 'paragraph' ? blocks[0] : undefined;
    const box = typeof checked === 'boolean' ? [new Word.TextRun(checked ? '☑ ' : '☐ ')] : [];
    const children = [...box, ...runsOf(context, lead?.children ?? [])];
    return [
      new Word.Paragraph({ children, numbering: { reference, level } }),
      ...blocksOf(context, blocks.slice(lead ? 1 : 0), { ...place, depth: place.depth + 1 }),
    ];
  });
}

function blocksOf(context: Context, nodes: RootContent[], place: Place = { depth: 0 }): Block[] {
  const indent = place.depth > 0 ? { left: INDENT * place.depth } : undefined;
  const paragraph = (content: PhrasingContent[], style = place.style): Word.Paragraph =>
    new Word.Paragraph({ children: runsOf(context, content), style, indent });
  return nodes.flatMap((node): Block | Block[] => {
    if (node.type === 'paragraph') return paragraph(node.children);
    if (node.type === 'heading') return paragraph(node.children, `Heading${node.depth}`);
    if (node.type === 'code') return paragraph([{ type: 'text', value: node.value }], 'Code');
    if (node.type === 'html') return paragraph([node]);
    if (node.type === 'blockquote') return blocksOf(context, node.children, { ...place, style: 'Quote' });
    if (node.type === 'list') return listOf(context, node, place);
    // Word joins two tables that have nothing between them.
    if (node.type === 'table') return [tableOf(context, node), paragraph([], 'Cell')];
    return node.type === 'thematicBreak' ? new Word.Paragraph({ thematicBreak: true }) : [];
  });
}

const heading = (level: number, size: number): Word.IBaseParagraphStyleOptions => ({
  run: { size, bold: true, color: '000000' },
  paragraph: { spacing: { before: 280, after: 120 }, keepNext: true, outlineLevel: level - 1 },
});

const STYLES: Word.IStylesOptions = {
  default: {
    document: {
      run: { size: 22, font: { ascii: 'Calibri', hAnsi: 'Calibri', eastAsia: 'DengXian' } },
      paragraph: { spacing: { after: 140 } },
    },
    ...Object.fromEntries(
      [36, 28, 24, 22, 22, 22].map((size, at) => [`heading${at + 1}`, heading(at + 1, size)]),
    ),
  },
  paragraphStyles: [
    { id: 'Cell', name: 'Table Text', paragraph: { spacing: { before: 50, after: 50 } } },
    { id: 'Code', name: 'Code', run: { font: MONOSPACE, size: 19 }, paragraph: { shading: SHADE } },
    { id: 'Quote', name: 'Quote', run: { color: '555555' }, paragraph: { indent: { left: INDENT } } },
  ],
};

/** `files` holds each picture by its address in the Markdown. */
export async function makeDocx(markdown: string, files: Map<string, Buffer>): Promise<Buffer> {
  const context: Context = { ...parseMarkdown(markdown), pictures: new Map(), numberings: [] };
  for (const [url, bytes] of files) context.pictures.set(url, await fitImage(url, bytes));
  const children = blocksOf(context, context.root.children);
  const footnotes = context.footnotes.map((note, at) => {
    const blocks = blocksOf(context, note.children).filter((block) => block instanceof Word.Paragraph);
    return [at + 1, { children: blocks }] as const;
  });
  return Word.Packer.toBuffer(
    new Word.Document({
      creator: '',
      styles: STYLES,
      numbering: { config: context.numberings },
      footnotes: Object.fromEntries(footnotes),
      sections: [{ children }],
    }),
  );
}
