import { documentKindOf } from '#shared/documents.ts';
import type { ToolResult } from '#shared/session.ts';
import type { Args, ToolContext } from '../tools/tool.ts';
import { causeOf } from './cause.ts';
import { download } from './download.ts';
import { excerpt } from './excerpt.ts';
import { readable } from './readable.ts';

/** Shared among the URLs of one call. */
const CHARACTERS = 30_000;

/** A web address may leave out `https://`, but no host's name ends as a document's does. */
function isLocalPath(address: string): boolean {
  if (/^(file:|~|\.{0,2}[/\\](?!\/)|[a-z]:[/\\])/i.test(address)) return true;
  const [first = ''] = address.split('/');
  return Boolean(documentKindOf(address)) && (first === address || !/[.:]|^$|^localhost$/.test(first));
}

export async function extract(
  { urls, offset = 0 }: Args<'web_extract'>,
  context: ToolContext,
): Promise<ToolResult> {
  const { host, session, signal } = context;
  const policy = await host.addressPolicy(session);
  const share = Math.floor(CHARACTERS / urls.length);

  async function read(address: string): Promise<ToolResult> {
    if (isLocalPath(address)) {
      return {
        text: `${address} is a file's path, not a web address. Read it with read_file.`,
        isError: true,
      };
    }
    try {
      const page = await download(address, policy, signal);
      return {
        text: `Source: ${page.url.href}\n${excerpt(await readable(page, context), offset, share, 'web_extract')}`,
      };
    } catch (error) {
      return { text: `Could not read ${address}\n${causeOf(error).en}`, isError: true };
    }
  }

  const pages = await Promise.all(urls.map(read));
  return {
    text: pages.map(({ text }) => text).join('\n\n---\n\n'),
    isError: pages.every(({ isError }) => isError),
  };
}
