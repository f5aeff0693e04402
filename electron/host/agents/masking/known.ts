// Every secret that the home holds. It is asked for at each step, so what a file gives is worked out once per version.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { FILES, LOGINS_FILE, profileDir, trashPath } from '#host/agents/profiles/layout.ts';
import { trashedFolders } from '#host/agents/profiles/list.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { withoutEmbeddedKeys } from '#host/agents/secrets/embedded-keys.ts';
import { encodedForm, parseEnv, readEnv } from '#host/agents/secrets/env-file.ts';
import { valueIfAny } from '#host/agents/secrets/keychain.ts';
import { literalKeysIn } from '#host/agents/secrets/literal-keys.ts';
import { fileReader } from '#host/base/files/text-file.ts';
import { isRecord } from '#host/base/utils/plain-data.ts';
import { type Named, type Spelling, spellingsInside, spellingsOf } from './spellings.ts';

const NONE: Spelling[] = [];

/** In a profile's folder. */
export const SECRET_FILES = [FILES.secrets, FILES.config, LOGINS_FILE];

/** What the same file may give more of at another try. */
const UNREAD: Spelling[] = [];
const partial = new WeakSet([UNREAD]);

/** One agent's broken file must not stop the others. */
function unlessBroken(read: () => Spelling[]): Spelling[] {
  try {
    return read();
  } catch {
    return UNREAD;
  }
}

/** People keep plain settings in `.env` too, and an agent could not work with its own folder or API address hidden. */
const isPlainSetting = ([name, value]: Named): boolean =>
  /_(URL|HOST|DIR|PATH|HOME|MODEL)$/.test(name) && !/[@?;]|[a-z\d]{12}/i.test(value);

const fromEnv = new WeakMap<object, Spelling[]>();

function inEnv(folder: string): Spelling[] {
  const stored = readEnv(join(folder, FILES.secrets));
  const known = fromEnv.get(stored);
  if (known) return known;
  const values = Object.entries(stored).map(([name, value]) => [name, valueIfAny(value)] as const);
  const spellings = values.flatMap(([name, value]) => {
    if (!value || isPlainSetting([name, value])) return [];
    const encoded = encodedForm(value);
    return [value, ...(encoded ? [encoded] : [])].flatMap((it) => spellingsOf([name, it]));
  });
  // A keychain that is locked now may be opened later.
  if (values.every(([, value]) => value !== undefined)) fromEnv.set(stored, spellings);
  else partial.add(spellings);
  return spellings;
}

/** Each text of the settings, under a name made of its path. */
function textsIn(value: unknown, path: string[] = []): Named[] {
  if (typeof value === 'string') return [[path.join('_').toUpperCase().replaceAll(/\W/g, '_'), value]];
  if (!isRecord(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => textsIn(item, [...path, key]));
}

/** An address of a model may have an account's id in its path, but that of an MCP server often has its key there. */
const mayHoldKeys = ([name, value]: Named): boolean =>
  name.startsWith('MCP_SERVERS_') || /:\/\/\S*@/.test(value);

/** Read with no schema, and as far as it parses, since a file that Troupe refuses holds its keys all the same. */
const readConfigKeys = fileReader((text): Spelling[] => {
  const settings: unknown = parseDocument(text, { merge: true }).toJS();
  return [
    ...[...literalKeysIn(settings), ...withoutEmbeddedKeys(settings).keys].flatMap((key) =>
      spellingsOf(key, true),
    ),
    ...textsIn(settings).filter(mayHoldKeys).flatMap(spellingsInside),
  ];
});

const entries = z.array(z.object({ name: z.string(), value: z.string(), httpOnly: z.boolean().optional() }));
const storedLogins = z.object({ cookies: entries, origins: z.array(z.object({ localStorage: entries })) });

const NAMES_A_LOGIN = /sess|token|auth|jwt|sid$/i;
const TOKEN = /[\w.~+/=%-]{20,}/g;

/** What signs a browser in, and not a site's preferences or counters. Storage often has its tokens inside JSON. */
const readLoginKeys = fileReader((text): Spelling[] => {
  if (!text) return NONE;
  const { cookies, origins } = storedLogins.parse(JSON.parse(text));
  return [...cookies, ...origins.flatMap(({ localStorage }) => localStorage)]
    .filter(({ name, httpOnly }) => httpOnly || NAMES_A_LOGIN.test(name))
    .flatMap(({ value }) => value.match(TOKEN) ?? [])
    .filter((token) => /\d/.test(token) && /[a-z]/i.test(token) && !token.startsWith('/'))
    .flatMap((token) => spellingsOf(['browser_login', token]));
});

const savedIn = (folder: string): Spelling[][] => [
  unlessBroken(() => inEnv(folder)),
  unlessBroken(() => readConfigKeys(join(folder, FILES.config))),
];

const loginsIn = (folder: string): Spelling[] => unlessBroken(() => readLoginKeys(join(folder, LOGINS_FILE)));

interface Gathered {
  /** Of the `.env` files that were copied into worktrees. They are held in memory only. */
  copied?: Spelling[];
  copiedTexts?: Set<string>;
  trash?: { stamp: string; saved: Spelling[]; logins: Spelling[] };
  /** What the agents' files gave at the last reading. */
  files?: { saved: Spelling[][]; logins: Spelling[][]; isWhole: boolean };
  all?: { sources: Spelling[][]; spellings: Spelling[] };
}

const gathered = new WeakMap<Profiles, Gathered>();

function gatheredFor(profiles: Profiles): Gathered {
  const found = gathered.get(profiles) ?? {};
  gathered.set(profiles, found);
  return found;
}

/** For a project's `.env`. `committed` gives those of some values that are no secret, since its repository has them. */
export async function maskEnvFile(
  profiles: Profiles,
  text: string,
  committed: (values: string[]) => Promise<string[]>,
): Promise<void> {
  const cache = gatheredFor(profiles);
  if (cache.copiedTexts?.has(text)) return;
  const values = Object.entries(parseEnv(text)).filter(
    (it) => !isPlainSetting(it) && spellingsOf(it).length > 0,
  );
  const harmless = await committed(values.map(([, value]) => value));
  const fresh = values.filter(([, value]) => !harmless.includes(value)).flatMap((it) => spellingsOf(it));
  cache.copied = [...(cache.copied ?? []), ...fresh];
  (cache.copiedTexts ??= new Set()).add(text);
}

/** Nothing edits a deleted agent, so the trash is read again only when something has entered or left it. */
function inTrash(profiles: Profiles): NonNullable<Gathered['trash']> {
  const cache = gatheredFor(profiles);
  const stats = statSync(trashPath(profiles.home), { throwIfNoEntry: false });
  const stamp = [stats?.ino, stats?.nlink, stats?.mtimeMs].join();
  if (cache.trash?.stamp === stamp) return cache.trash;
  const folders = trashedFolders(profiles.home);
  return (cache.trash = { stamp, saved: folders.flatMap(savedIn).flat(), logins: folders.flatMap(loginsIn) });
}

/** Each once, and the longest first, so that a value which contains another is masked whole. */
function ordered(sources: Spelling[][]): Spelling[] {
  const byText = Map.groupBy(sources.flat(), ({ text }) => text);
  return [...byText.values()]
    .flatMap((same) => same.slice(0, 1))
    .sort((a, b) => b.text.length - a.text.length);
}

const foldersOf = (profiles: Profiles): string[] =>
  profiles.names().map((name) => profileDir(profiles.home, name));

export const everySavedSpelling = (profiles: Profiles): Spelling[] =>
  [...foldersOf(profiles).flatMap(savedIn), inTrash(profiles).saved].flat();

/** Those that the person has saved, as against those that a browser has picked up. */
export const savedSecrets = (profiles: Profiles): Spelling[] => ordered([everySavedSpelling(profiles)]);

function inFiles(profiles: Profiles): NonNullable<Gathered['files']> {
  const folders = foldersOf(profiles);
  const [saved, logins] = [folders.flatMap(savedIn), folders.map(loginsIn)];
  return { saved, logins, isWhole: ![...saved, ...logins].some((it) => partial.has(it)) };
}

/** Every agent's, since a local shell can read any agent's files. */
export function knownSecrets(profiles: Profiles, { areFilesUnchanged = false } = {}): Spelling[] {
  const [cache, trash] = [gatheredFor(profiles), inTrash(profiles)];
  if (!areFilesUnchanged || !cache.files?.isWhole) cache.files = inFiles(profiles);
  const { saved, logins } = cache.files;
  const sources = [...saved, trash.saved, ...logins, trash.logins, cache.copied ?? NONE];
  const last = cache.all;
  if (last?.sources.length === sources.length && sources.every((it, at) => it === last.sources[at]))
    return last.spellings;
  cache.all = { sources, spellings: ordered(sources) };
  return cache.all.spellings;
}
