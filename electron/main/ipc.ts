import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { BrowserWindow, ipcMain } from 'electron';
import { z } from 'zod';
import type { HostClient, MethodName } from '#shared/api/index.ts';
import { type Channel, type ChannelEvents, desktopApi, type DesktopMethod } from '#shared/desktop.ts';
import { answerOf, Refusal } from '#shared/refusal.ts';
import type { DesktopHandlers } from './desktop-handlers.ts';
import { isOwnPage } from './security.ts';

const PAGE_PATIENCE_MS = 500;

const isDesktopMethod = (name: string): name is DesktopMethod => Object.hasOwn(desktopApi, name);

/** Answers the pages' calls. The host validates its own, as it does for the socket. */
export function serveWindows(host: () => Promise<HostClient>, handlers: DesktopHandlers): void {
  ipcMain.handle('call', ({ sender, senderFrame }, channel: unknown, method: unknown, params: unknown) =>
    answerOf(async () => {
      if (senderFrame !== sender.mainFrame || !isOwnPage(senderFrame.url)) {
        throw new Refusal('Only Troupe’s own windows may call it.', '只有 Troupe 自己的窗口可以调用它。');
      }
      const name = String(method);
      if (channel === 'host') return (await host()).call(name as MethodName, params as never);
      if (!isDesktopMethod(name)) throw new Refusal(`There is no method ${name}.`, `没有 ${name} 这个方法。`);
      const valid = desktopApi[name].params.safeParse(params);
      if (valid.success)
        return (await handlers[name](valid.data as never, BrowserWindow.fromWebContents(sender))) ?? null;
      const problem = z.prettifyError(valid.error);
      throw new Refusal(`Bad input to ${name}: ${problem}`, `${name} 的输入有误：${problem}`);
    }).then((answer) => JSON.stringify(answer)),
  );
}

/** Resolves once a page can start without this process, or when none has said so in good time. */
export const pageFetched = (): Promise<unknown> =>
  Promise.race([once(ipcMain, 'fetched'), sleep(PAGE_PATIENCE_MS)]);

export function broadcast<Name extends Channel>(channel: Name, event: ChannelEvents[Name]): void {
  for (const { webContents } of BrowserWindow.getAllWindows()) {
    if (!webContents.isDestroyed()) webContents.send(channel, event);
  }
}
