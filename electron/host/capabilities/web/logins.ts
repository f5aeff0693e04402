// An agent's browser logins. Only the host writes the file, one browser's changes at a time.
import { join } from 'node:path';
import { z } from 'zod';
import { LOGINS_FILE } from '#host/agents/profiles/layout.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { readState, writeState } from '#host/base/files/text-file.ts';
import { Refusal } from '#shared/refusal.ts';
import { type Cookie, cookieKey, type LoginChanges, type Logins } from '#shared/web.ts';

/** A browser that starts has to visit each site whose storage it restores. */
const MAX_ORIGINS = 100;

const stored = z.custom<Logins>((value) =>
  [Object(value).cookies, Object(value).origins].every(Array.isArray),
);

const fileOf = (profiles: Profiles, profile: string): string => join(profiles.dir(profile), LOGINS_FILE);

export function readLogins(profiles: Profiles, profile: string): Logins {
  const { cookies = [], origins = [] } = readState(fileOf(profiles, profile), stored) ?? {};
  return { cookies: cookies.filter(({ expires }) => expires < 0 || expires * 1000 > Date.now()), origins };
}

export function storeLogins(profiles: Profiles, profile: string, changes: LoginChanges): void {
  if (Object.values(changes).flat().length === 0) return;
  const { cookies, origins } = readLogins(profiles, profile);
  const touched = new Set([
    ...[...changes.cookies, ...changes.removed].map(cookieKey),
    ...changes.origins.map(({ origin }) => origin),
  ]);
  writeState(fileOf(profiles, profile), {
    cookies: [...cookies.filter((cookie) => !touched.has(cookieKey(cookie))), ...changes.cookies],
    origins: [...origins.filter(({ origin }) => !touched.has(origin)), ...changes.origins]
      .filter(({ localStorage }) => localStorage.length > 0)
      .slice(-MAX_ORIGINS),
  });
}

const siteOf = (item: Cookie | Logins['origins'][number]): string =>
  ('origin' in item ? new URL(item.origin).hostname : item.domain).replace(/^\.?(www\.)?/, '');

export function loginSites(profiles: Profiles, profile: string): string[] {
  const { cookies, origins } = readLogins(profiles, profile);
  return [...new Set([...cookies, ...origins].map(siteOf))].sort();
}

/** One site with its subdomains, or all sites. */
export function forgetLogins(profiles: Profiles, profile: string, site?: string): void {
  const goes = (name: string): boolean => site === undefined || name === site || name.endsWith(`.${site}`);
  if (site !== undefined && !loginSites(profiles, profile).some(goes)) {
    throw new Refusal(
      `${profile}'s browser keeps nothing for ${site}.`,
      `${profile} 的浏览器没有保存 ${site} 的内容。`,
    );
  }
  const { cookies, origins } = readLogins(profiles, profile);
  writeState(fileOf(profiles, profile), {
    cookies: cookies.filter((cookie) => !goes(siteOf(cookie))),
    origins: origins.filter((origin) => !goes(siteOf(origin))),
  });
}
