import stringWidth from 'string-width';
import { getDocumentProxy, getResolvedPDFJS, renderPageAsImage } from 'unpdf';
import { CharacterMaps } from '#resources/character-maps.ts';
import { DOCUMENT_LIMITS } from '#shared/documents.ts';
import type { ToolResult } from '#shared/session.ts';
import { locked, noSuchPart } from './faults.ts';
import { PAGE_CHARACTERS, type Reader } from './reader.ts';
import { shifted } from './scripts.ts';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf['getPage']>>;

const PAGES_AT_ONCE = 50;
/** A scanner's stamp or a page number is shorter than this. */
const LITTLE_TEXT = 100;
/** The width of an ordinary letter, in points. */
const COLUMN_POINTS = 5;
const MOST_COLUMNS = 400;

const open = (name: string, bytes: Buffer): Promise<Pdf> =>
  getDocumentProxy(new Uint8Array(bytes), { BinaryDataFactory: CharacterMaps }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? locked(name) : error;
  });

/** A PDF has no tables, only text at places. What stands apart keeps its column, so an empty cell stays a gap. */
async function laidOut(page: Page): Promise<string[]> {
  const viewport = page.getViewport({ scale: 1 });
  const lines: { text: string; y: number; end: number; height: number }[] = [];
  const pieces = (await page.getTextContent()).items
    .filter((item) => 'str' in item)
    .filter(({ str }) => str.trim())
    .map(({ str, transform, width, height }) => {
      const [x, y] = viewport.convertToViewportPoint(transform[4] as number, transform[5] as number);
      return { str, x: x as number, y: y as number, width, height };
    });
  const margin = pieces.reduce((least, { x }) => Math.min(least, x), Infinity);
  for (const { str, x, y, width, height } of pieces) {
    let line = lines.at(-1);
    if (!line || Math.abs(y - line.y) > Math.max(height, line.height) * 0.7)
      lines.push((line = { text: '', y, end: margin, height }));
    const gap = Math.abs(x - line.end);
    const isShifted =
      gap < height && height < line.height * 0.85 && Math.abs(y - line.y) > line.height * 0.05;
    const column = Math.min(Math.round((x - margin) / COLUMN_POINTS), MOST_COLUMNS);
    if (gap > height) line.text += ' '.repeat(Math.max(2, column - stringWidth(line.text)));
    // Justified Chinese has room between its characters, which is no space.
    else if (line.text && gap > height * 0.12 && !isBetweenIdeographs(line.text, str)) line.text += ' ';
    line.text += isShifted ? shifted(str, y < line.y ? 'up' : 'down') : str;
    if (!isShifted) Object.assign(line, { y, height });
    line.end = x + width;
  }
  return lines.map(({ text }) => text);
}

const IDEOGRAPH = /[\p{Script_Extensions=Han}\uFF00-\uFFEF]/u;

const isBetweenIdeographs = (before: string, after: string): boolean =>
  IDEOGRAPH.test(before.slice(-1)) && IDEOGRAPH.test(after.slice(0, 1));

interface Annotation {
  fieldName?: string;
  fieldValue?: string | string[] | null;
  contentsObj?: { str: string };
  subtype: string;
}

/** What was filled into a form, or noted in the margin, is no part of the page's own text. */
async function additions(page: Page): Promise<string[]> {
  return ((await page.getAnnotations()) as Annotation[]).flatMap(
    ({ fieldName, fieldValue, contentsObj, subtype }) => {
      if (fieldValue?.length) return `[Field ${fieldName}: ${String(fieldValue)}]`;
      return contentsObj?.str && !['Popup', 'Link'].includes(subtype) ? `[Comment: ${contentsObj.str}]` : [];
    },
  );
}

const linesOf = async (page: Page): Promise<string[]> => [
  ...(await laidOut(page)),
  ...(await additions(page)),
];

async function hasPicture(page: Page): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const painting = [OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject];
  return (await page.getOperatorList()).fnArray.some((operator) => painting.includes(operator));
}

async function describePage(pdf: Pdf, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const text = (await linesOf(page)).join('\n');
  const title = `Page ${number} of ${pdf.numPages}`;
  const look = `See it with image: ${number}.`;
  if (!text) return `[${title} has no text: it is a scan, a picture or blank. ${look}]`;
  const isScan = text.replaceAll(/\s/g, '').length < LITTLE_TEXT && (await hasPicture(page));
  return `[${title}${isScan ? ` has a picture and little text, so it may be a scan. ${look}` : ''}]\n${text}`;
}

async function drawPage(name: string, pdf: Pdf, number: number): Promise<ToolResult> {
  if (!Number.isInteger(number) || number < 1 || number > pdf.numPages)
    throw noSuchPart(`For ${name}, image is a page's number, from 1 to ${pdf.numPages}.`);
  const { width, height } = (await pdf.getPage(number)).getViewport({ scale: 1 });
  const drawn = await renderPageAsImage(pdf, number, {
    scale: DOCUMENT_LIMITS.imageSide / Math.max(width, height),
    canvasImport: () => import('@napi-rs/canvas'),
  });
  const { image } = await (await import('./image.ts')).fitImage(name, Buffer.from(drawn));
  return { text: `Page ${number} of ${pdf.numPages} of ${name}.`, images: [image] };
}

export async function wholeText(name: string, bytes: Buffer): Promise<string> {
  const pdf = await open(name, bytes);
  const pages: string[] = [];
  while (pages.length < pdf.numPages)
    pages.push((await linesOf(await pdf.getPage(pages.length + 1))).join('\n'));
  if (!pages.some(Boolean)) throw noSuchPart(`${name} holds no text. It may be a scan.`);
  return pages.map((page, index) => `[Page ${index + 1} of ${pages.length}]\n${page}`).join('\n\n');
}

export const pdfReader: Reader = {
  async read(name, bytes, { offset, limit = PAGES_AT_ONCE, image }) {
    const pdf = await open(name, bytes);
    if (image) return drawPage(name, pdf, Number(image));
    const first = offset || 1;
    if (first > pdf.numPages) throw noSuchPart(`${name} ends at page ${pdf.numPages}.`);
    const last = Math.min(pdf.numPages, first - 1 + Math.min(limit, PAGES_AT_ONCE));
    const pages: string[] = [];
    for (let room = PAGE_CHARACTERS; first + pages.length <= last;) {
      const text = await describePage(pdf, first + pages.length);
      room -= text.length;
      if (room < 0 && pages.length > 0) break;
      pages.push(text);
    }
    const next = first + pages.length;
    if (next <= pdf.numPages)
      pages.push(`[Pages ${first}-${next - 1} of ${pdf.numPages}. Go on with offset ${next}.]`);
    return { text: pages.join('\n\n') };
  },

  async *lines(name, bytes) {
    const pdf = await open(name, bytes);
    for (let number = 1; number <= pdf.numPages; number++) {
      for (const line of await linesOf(await pdf.getPage(number))) yield [`page ${number}`, line.trim()];
    }
  },
};
