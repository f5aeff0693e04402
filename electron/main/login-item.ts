import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { writeWholeSync } from '#files/write.ts';

/** Starts the app with no window. */
export const HIDDEN_FLAG = '--hidden';

/** One argument of a desktop entry's `Exec`: escaped once as a quoted argument, and again as a string value. */
const quoted = (argument: string): string =>
  `"${argument.replaceAll(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%');

export function setStartAtLogin(wanted: boolean): void {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), HIDDEN_FLAG];
  if (process.platform !== 'linux') return app.setLoginItemSettings({ openAtLogin: wanted, args });

  const entry = join(app.getPath('appData'), 'autostart', 'troupe.desktop');
  if (!wanted) return rmSync(entry, { force: true });
  const { TROUPE_HOME, APPIMAGE } = process.env;
  const command = [
    ...(TROUPE_HOME ? ['env', `TROUPE_HOME=${dirname(app.getPath('userData'))}`] : []),
    APPIMAGE ?? process.execPath,
    ...['--no-sandbox', '--disable-gpu'].filter((flag) => process.argv.includes(flag)),
    ...args,
  ];
  mkdirSync(dirname(entry), { recursive: true });
  writeWholeSync(
    entry,
    `[Desktop Entry]\nType=Application\nName=Troupe\nExec=${command.map(quoted).join(' ')}\n`,
  );
}
