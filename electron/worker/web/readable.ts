// What a download says, as text for a model.
import { MIMEType } from 'node:util';
import { decodeBuffer } from 'encoding-sniffer';
import { converting } from '../tools/documents.ts';
import type { ToolContext } from '../tools/tool.ts';
import type { Download } from './download.ts';

/** Finding a page's article holds the worker's one thread, for longer the larger the page. */
const MAX_HTML_CHARACTERS = 5_000_000;
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|javascript|toml)$/;

async function fromHtml(html: string, url: URL): Promise<string> {
  if (html.length > MAX_HTML_CHARACTERS) throw new Error('The page is longer than 5 million characters.');
  const [{ Defuddle }, { parseHTML }] = await Promise.all([import('defuddle/node'), import('linkedom')]);
  // Linkedom does not supply the tags that HTML lets a page leave out.
  const { document } = parseHTML(/<body[\s>]/i.test(html) ? html : `<html><body>${html}</body></html>`);
  // With `useAsync` it would make requests of its own, to third parties and past the guard.
  const { title, content } = await Defuddle(document, url.href, {
    markdown: true,
    useAsync: false,
    removeImages: true,
  });
  if (!content.trim()) throw new Error('The page holds no text. It may need a browser to show any.');
  return title ? `# ${title}\n\n${content}` : content;
}

export async function readable({ url, contentType, bytes }: Download, context: ToolContext): Promise<string> {
  // Sites often serve a PDF as application/octet-stream.
  if (bytes.toString('latin1', 0, 5) === '%PDF-')
    return converting(context, (convert) => convert('pdfText', 'The PDF', bytes));
  const { essence, params } = new MIMEType(contentType || 'text/html');
  if (!TEXT_TYPE.test(essence))
    throw new Error(`It is ${essence} (${bytes.length} bytes), not a page, a PDF or text.`);
  const text = decodeBuffer(bytes, {
    transportLayerEncodingLabel: params.get('charset') ?? undefined,
    defaultEncoding: 'utf-8',
  });
  return essence.includes('html') ? fromHtml(text, url) : text;
}
