import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const PATIENCE_MS = 4000;

/** Where tools usually are, for when the shell does not answer. */
const USUAL_FOLDERS = [join(homedir(), '.local/bin'), '/opt/homebrew/bin', '/usr/local/bin'];

/** An app started by double-click lacks the PATH that the shell's startup files build. Takes that and nothing else. */
export async function adoptLoginPath(): Promise<void> {
  const { TERM = 'dumb', SHELL, PATH = '' } = process.env;
  const startedInTerminal = !['dumb', 'linux'].includes(TERM);
  if (process.platform === 'win32' || startedInTerminal) return;

  const { shellEnv } = await import('shell-env');
  const login = await Promise.race([shellEnv(SHELL).catch(() => null), setTimeout(PATIENCE_MS, null)]);
  const inherited = PATH.split(delimiter);
  const folders = login?.PATH
    ? [...login.PATH.split(delimiter), ...inherited]
    : [...inherited, ...USUAL_FOLDERS];
  process.env.PATH = [...new Set(folders)].filter(Boolean).join(delimiter);
}
