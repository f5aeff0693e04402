// Which browser an agent uses. Troupe downloads none.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { trustedFolders } from '#backends/local/environment.ts';
import { expandHome } from '#backends/local/expand-home.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { type Answer, unwrap } from '#shared/refusal.ts';
import type { AddressPolicy, BrowserSpec } from '#shared/web.ts';

const within = (folders: (string | undefined)[], paths: string[]): string[] =>
  paths.flatMap((path) => folders.flatMap((folder) => (folder ? join(folder, path) : [])));

const onPath = (names: string[]): string[] => within(trustedFolders(), names);

/** Chrome, then Edge, then Chromium. */
function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    const apps = ['Google Chrome', 'Microsoft Edge', 'Chromium'].map(
      (app) => `${app}.app/Contents/MacOS/${app}`,
    );
    return within(['/Applications', join(homedir(), 'Applications')], apps);
  }
  if (process.platform === 'win32') {
    return within(
      ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].map((name) => process.env[name]),
      [
        'Google/Chrome/Application/chrome.exe',
        'Microsoft/Edge/Application/msedge.exe',
        'Chromium/Application/chrome.exe',
      ],
    );
  }
  return onPath([
    'google-chrome-stable',
    'google-chrome',
    'microsoft-edge-stable',
    'microsoft-edge',
    'chromium',
    'chromium-browser',
  ]);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // A folder on the PATH may be unreadable, or no folder at all.
    return false;
  }
}

/** The browser's program. The error says what is still needed. */
export function browserSetup(profiles: Profiles, profile: string): Answer<string> {
  const chosen = expandHome(profiles.settings(profile).browser.executable ?? '');
  const places = !chosen ? usualPlaces() : isAbsolute(chosen) ? [chosen] : onPath([chosen]);
  const value = places.find(isFile);
  if (value) return { ok: true, value };
  const error = chosen
    ? { en: `There is no browser program at ${chosen}.`, zh: `${chosen} 处没有浏览器程序。` }
    : {
        en: 'Browsing needs Chrome, Edge or Chromium. Install one, or say where it is.',
        zh: '浏览网页需要 Chrome、Edge 或 Chromium。请安装其一，或指明它的位置。',
      };
  return { ok: false, error };
}

export function addressPolicy(profiles: Profiles, profile: string): AddressPolicy {
  const { allow_private, allowed_hosts } = profiles.settings(profile).web;
  return profiles.expand(profile, { allow_private, allowed_hosts });
}

export const browserSpec = (profiles: Profiles, profile: string): BrowserSpec => ({
  executable: unwrap(browserSetup(profiles, profile)),
  policy: addressPolicy(profiles, profile),
});
