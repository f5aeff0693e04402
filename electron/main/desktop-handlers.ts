import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { app, type BrowserWindow, clipboard, dialog, type OpenDialogOptions, shell } from 'electron';
import { writeWhole } from '#files/write.ts';
import type { DesktopMethod, DesktopParams, DesktopResult, DesktopState } from '#shared/desktop.ts';
import { Refusal } from '#shared/refusal.ts';
import type { PreferenceStore } from './preferences.ts';
import { openFile, openLink } from './security.ts';
import type { Windows } from './windows.ts';

type Returned<Result> = [Result] extends [null] ? void : Result;

export type DesktopHandlers = {
  [Name in DesktopMethod]: (
    params: DesktopParams<Name>,
    caller: BrowserWindow | null,
  ) => Returned<DesktopResult<Name>> | Promise<Returned<DesktopResult<Name>>>;
};

interface Parts {
  preferences: PreferenceStore;
  windows: Windows;
  state: () => Promise<DesktopState>;
  quit: () => Promise<void>;
  switchHome: (home: 'own' | 'tour') => Promise<void>;
  restore: () => Promise<void>;
}

async function pick(caller: BrowserWindow | null, options: OpenDialogOptions): Promise<string[]> {
  return (await (caller ? dialog.showOpenDialog(caller, options) : dialog.showOpenDialog(options))).filePaths;
}

async function pickTarget(caller: BrowserWindow | null, defaultPath: string): Promise<string | null> {
  const options = { defaultPath, properties: ['showOverwriteConfirmation' as const] };
  return (
    (await (caller ? dialog.showSaveDialog(caller, options) : dialog.showSaveDialog(options))).filePath ||
    null
  );
}

export const desktopHandlers = ({
  preferences,
  windows,
  state,
  quit,
  switchHome,
  restore,
}: Parts): DesktopHandlers => ({
  'app.state': state,
  'app.prefer': (changes) => preferences.change(changes),
  'app.open': ({ home }) => switchHome(home),
  'app.restore': restore,
  'app.quit': quit,
  'window.chat': (chat) => windows.showChat({ screen: 'chat', ...chat }),
  'window.main': ({ route }) => windows.showMain(route),
  'pick.folder': async ({ startIn }, caller) =>
    (await pick(caller, { defaultPath: startIn, properties: ['openDirectory', 'createDirectory'] }))[0] ??
    null,
  'pick.files': (_, caller) => pick(caller, { properties: ['openFile', 'multiSelections'] }),
  'pick.target': ({ name }, caller) => pickTarget(caller, name),
  async 'file.save'({ name, text }, caller) {
    // The name may be a chat's title, which a model wrote.
    const safe = name.replaceAll(/[/\\:*?"<>|\p{Cc}]/gu, '_');
    const target = await pickTarget(caller, join(app.getPath('downloads'), safe));
    if (target) await writeWhole(target, text);
    return target !== null;
  },
  'path.reveal'({ path }) {
    if (!isAbsolute(path) || !existsSync(path)) {
      throw new Refusal(`There is nothing at ${path} on this computer.`, `这台电脑上没有 ${path}。`);
    }
    // Not `openPath`, even for a folder: on macOS a folder can be an application.
    shell.showItemInFolder(path);
  },
  'path.open': ({ path }) => openFile(path),
  'link.open': ({ url }) => openLink(url),
  'clipboard.write': ({ text }) => clipboard.writeText(text),
  'clipboard.read': () => clipboard.readText(),
});
