import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { proxyVariables } from '#network/route.ts';

const inherited = new Set(
  [
    'PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE TMPDIR TMP TEMP',
    'XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR',
    'HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY',
    'SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE',
    'SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH',
    'APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86)',
  ].flatMap((names) => names.split(' ')),
);

/** A folder on the PATH that belongs to a project, where an agent may put a program of any name. */
const isProjectBin = (folder: string): boolean =>
  !isAbsolute(folder) ||
  /node_modules[\\/]\.bin[\\/]?$/.test(folder) ||
  existsSync(join(folder, '../pyvenv.cfg'));

/** The PATH's folders with a project's last, so that nothing in those stands in for a program such as git. */
function searchedFolders(): string[] {
  const { own = [], project = [] } = Object.groupBy((process.env.PATH ?? '').split(delimiter), (folder) =>
    isProjectBin(folder) ? 'project' : 'own',
  );
  return [...own, ...project];
}

/** Where to look for a program that Troupe itself starts, with the person's rights. */
export const trustedFolders = (): string[] => searchedFolders().filter((folder) => !isProjectBin(folder));

export const onPath = (command: string): string | undefined =>
  trustedFolders()
    .map((folder) => join(folder, process.platform === 'win32' ? `${command}.exe` : command))
    .find(existsSync);

/** The part of this process's environment that any child may have. Case is ignored, as on Windows and in proxies. */
export function baseEnvironment(): Record<string, string> {
  const proxies = proxyVariables();
  const environment: Record<string, string> = { ...proxies };
  for (const [name, value] of Object.entries(process.env)) {
    if (proxies && /_PROXY$/i.test(name)) continue;
    if (value !== undefined && (inherited.has(name.toUpperCase()) || name.startsWith('LC_')))
      environment[name] = value;
  }
  return environment.PATH ? { ...environment, PATH: searchedFolders().join(delimiter) } : environment;
}
