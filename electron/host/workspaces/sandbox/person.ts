// What of the person's a sandbox hides, and what it keeps from being changed.
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { realPath } from '#host/base/files/paths.ts';
import { readText, writeText } from '#host/base/files/text-file.ts';
import { CREDENTIAL_PATHS } from '#host/workspaces/credentials.ts';
import type { SandboxRule } from '#shared/sandbox.ts';

const words = (text: string): string[] => text.trim().split(/\s*[,\n]\s*/);

/** In the home folder these hold logins too, or the socket of a program that could start anything. */
const OTHER_STORES = words(`
  .env, .pki, .1password, .terraform.d, .gradle/gradle.properties, .hermes, .claude, .claude.json, .codex, .gemini, .local/share/opencode
  .bash_history, .zsh_history, .local/share/fish/fish_history, .psql_history, .mysql_history
  .docker, .colima, .orbstack, .lima, .var/app, snap/firefox, snap/chromium
  Library/Containers/com.apple.Safari, Library/Containers/com.docker.docker`);

/** Only root could read these anyway. */
const SYSTEM_SECRETS = words('/etc/shadow, /etc/gshadow, /etc/ssl/private');

/** The paths that a sandbox hides unless the person has listed them. */
export const credentialPaths = (): string[] => [
  ...[...CREDENTIAL_PATHS, ...OTHER_STORES]
    .filter((name) => !TOOL_SETTINGS.includes(name))
    .map((name) => join(homedir(), name)),
  ...(process.getuid?.() === 0 ? SYSTEM_SECRETS : []),
];

/** Settings that builds need, and that may hold a token beside a registry's address. */
const TOOL_SETTINGS = words(`
  .npmrc, .yarnrc, .yarnrc.yml, .bunfig.toml, .config/pip/pip.conf, .pip/pip.conf, .config/uv/uv.toml
  .cargo/config.toml, .m2/settings.xml, .gitconfig, .config/git/config`);

export const toolSettingsPaths = (): string[] => TOOL_SETTINGS.map((name) => join(homedir(), name));

const SECRET_LINE =
  /^[ \t]*[^=\s]*(_auth|authIdent|token|password|passphrase|secret|extraheader)["']?(\s*[=:]| ").*\n?/gim;
const SECRET_ELEMENT = /<(password|passphrase|privateKey|httpHeaders)>[^]*?<\/\1>/g;

/** The same settings with no token or password, also inside an address. */
export const withoutTokens = (text: string): string =>
  text
    .replaceAll(SECRET_ELEMENT, '')
    .replaceAll(SECRET_LINE, '')
    .replaceAll(/(?<=\bhttps?:\/\/)[^\s/@"']+@/g, '');

/** For each of those files that holds a token, a copy without it, which is kept in `folder`. */
export function settingsWithoutTokens(folder: string): SandboxRule[] {
  return TOOL_SETTINGS.flatMap((name) => {
    const path = realPath(join(homedir(), name));
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return [];
    const text = readText(path);
    const clean = withoutTokens(text);
    if (clean === text) return [];
    const source = join(folder, name.replaceAll('/', '-'));
    mkdirSync(folder, { recursive: true });
    if (!existsSync(source) || readText(source) !== clean) writeText(source, clean);
    return { path, access: 'read', source };
  });
}

const READS_PROFILE = '[ ! -f ~/.profile ] || . ~/.profile\n';

/** What a shell or git would load if it were there, each with a stand-in that changes nothing. Null is a folder. */
const START_UP: Record<string, string | null> = {
  ...Object.fromEntries(
    words(
      '.gitconfig, .npmrc, .profile, .bashrc, .bash_aliases, .bash_completion, .bash_logout, .zshenv, .zprofile, .zshrc, .zlogin, .zlogout, .xprofile, .xsessionrc',
    ).map((name) => [name, '']),
  ),
  ...Object.fromEntries(
    words('.config, .cache, .local, .ssh, .node_modules, .node_libraries, bin').map((name) => [name, null]),
  ),
  '.bash_profile': READS_PROFILE,
  '.bash_login': READS_PROFILE,
};

/** For a sandbox that may write in the home folder itself: its dot files and `Library` are what other programs run. */
export function homeSettings(): SandboxRule[] {
  const home = realPath(homedir());
  const present = readdirSync(home).filter((name) => name.startsWith('.') || name === 'Library');
  return [...new Set([...present, ...Object.keys(START_UP)])].map((name) => ({
    path: realPath(join(home, name)),
    access: 'read',
    placeholder: START_UP[name],
  }));
}
