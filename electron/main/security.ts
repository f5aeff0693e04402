// What a page may load, ask for and go to. Pages show text that models wrote.
import { realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { app, protocol, type Session, session, shell } from 'electron';
import { isSafeToOpen } from '#shared/documents.ts';
import { Refusal } from '#shared/refusal.ts';
import { PAGE_FOLDER } from './paths.ts';

// A scheme of its own, since a file: page could read any file.
const SCHEME = 'troupe';
const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;
export const PAGE_URL = `${devServer ?? `${SCHEME}://app`}/index.html`;

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The editor, the terminal and the toasts write their own style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export const isOwnPage = (url: string): boolean => url.split(/[?#]/)[0] === PAGE_URL;

export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

function pageFile({ url }: Electron.ProtocolRequest): Electron.ProtocolResponse {
  // The URL parser has resolved every `..`, and the path is not decoded, so it stays inside the folder.
  const path = join(PAGE_FOLDER, new URL(url).pathname);
  return { path, headers: { 'Content-Security-Policy': CONTENT_POLICY } };
}

/** The browser storage of a home's windows. The tour's is kept in memory only. */
export function pageSession(tour: boolean): Session {
  const pages = tour ? session.fromPartition(`tour-${crypto.randomUUID()}`) : session.defaultSession;
  if (pages.protocol.isProtocolHandled(SCHEME)) return pages;
  // Not `handle`, which first loads all of Node's fetch: a tenth of the launch.
  pages.protocol.registerFileProtocol(SCHEME, (request, answer) => answer(pageFile(request)));
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  pages.setPermissionCheckHandler((_, permission) => isAllowed(permission));
  pages.setPermissionRequestHandler((_, permission, answer) => answer(isAllowed(permission)));
  // Outside macOS the spell checker would download its dictionaries.
  if (process.platform !== 'darwin') pages.setSpellCheckerLanguages([]);
  return pages;
}

export async function openLink(url: string): Promise<void> {
  const link = URL.parse(url);
  if (!link || !['http:', 'https:', 'mailto:'].includes(link.protocol)) {
    throw new Refusal('Troupe opens only web and mail links.', 'Troupe 只会打开网页和邮件链接。');
  }
  await shell.openExternal(link.href);
}

/** A link is judged by where it leads. Some desktops go by a file's content, and run one that is marked executable. */
export async function openFile(path: string): Promise<void> {
  const file = await realpath(path).catch(() => null);
  const stats = file && (await stat(file));
  if (!stats) throw new Refusal(`There is nothing at ${path} on this computer.`, `这台电脑上没有 ${path}。`);
  const isProgram = process.platform === 'linux' && (stats.mode & 0o111) !== 0;
  if (!stats.isFile() || !isSafeToOpen(file) || isProgram) {
    throw new Refusal(
      `${basename(path)} could run code, so Troupe does not open it. Use Show in folder.`,
      `${basename(path)} 可能会运行代码，因此 Troupe 不会打开它。请使用“在文件夹中显示”。`,
    );
  }
  const failure = await shell.openPath(file);
  if (failure) throw new Refusal(`No program opened it: ${failure}`, `没有程序能打开它：${failure}`);
}

/** A window never leaves the app's page: a link goes to the person's browser, or nowhere. */
export function guardPages(): void {
  const divert = (url: string): void => void openLink(url).catch(() => {});
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-navigate', (event) => {
      if (event.url === contents.getURL()) return;
      event.preventDefault();
      divert(event.url);
    });
    contents.setWindowOpenHandler(({ url }) => {
      divert(url);
      return { action: 'deny' };
    });
  });
}
