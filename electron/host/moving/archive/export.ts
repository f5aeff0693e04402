// Only what is named here goes into an archive, and known secrets are masked in all of it.
import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { create } from 'tar';
import { Document, parseDocument } from 'yaml';
import type { z } from 'zod';
import type { ExportReport, movingApi } from '#shared/api/moving.ts';
import { answerOf, Refusal, unwrap } from '#shared/refusal.ts';
import { HOME_SECTIONS } from '#shared/setting-keys.ts';
import { settings } from '#shared/settings.ts';
import type { Host } from '../../host.ts';
import { MEMORY_FILES } from '../../memory/file.ts';
import { editEnv } from '../../profiles/env-file.ts';
import { FILES, PRIVATE } from '../../profiles/layout.ts';
import { dropLiteralKeys } from '../../profiles/literal-keys.ts';
import { secretNames } from '../../profiles/secrets.ts';
import { readText } from '../../profiles/text-file.ts';
import { parseYaml } from '../../profiles/yaml-file.ts';
import { listSchedules } from '../../schedules/store.ts';
import { type Mask, secretMasker } from '../../secrets/mask.ts';
import { filesToCopy } from '../../skills/folder.ts';
import { listSkills } from '../../skills/library.ts';
import { ownFilesOf, pathWithin, realPath } from '../../workspaces/layout.ts';
import { type Leave, leaving, unlessUnreadable } from '../left-out.ts';
import { withScratch } from '../scratch.ts';
import {
  FORMAT,
  HISTORY,
  isArchivePath,
  isOverLimit,
  MANIFEST,
  manifest,
  MAX_FILES,
  MAX_GIB,
} from './format.ts';
import { exportHistory } from './history.ts';

type Wanted = z.output<(typeof movingApi)['archive.export']['params']>;

interface Packing {
  host: Host;
  wanted: Wanted;
  scratch: string;
  mask: Mask;
  /** Relative to `scratch`. */
  paths: string[];
}

const WHY = {
  secret: { en: 'Secrets go in only when asked for.', zh: '只有在明确要求时才会包含密钥。' },
  holdsSecret: { en: 'It is not text, and holds a secret.', zh: '它不是文本文件，且含有密钥。' },
  name: { en: 'Its name would not work on every system.', zh: '它的名称并非在所有系统上都可用。' },
};

/** Returns where to write it. */
async function add({ scratch, paths }: Packing, path: string): Promise<string> {
  paths.push(path);
  await mkdir(dirname(join(scratch, path)), { recursive: true });
  return join(scratch, path);
}

async function addFile(packing: Packing, name: string, path: string, leave: Leave): Promise<void> {
  const { host, mask } = packing;
  const source = join(host.profiles.dir(name), path);
  if (!existsSync(source) || ownFilesOf(host.home)(realPath(source))) return;
  if (!isArchivePath(`agents/${name}/${path}`)) return leave(path, WHY.name);
  const bytes = await readFile(source);
  const text = bytes.toString();
  if (!isUtf8(bytes) && mask(text) !== text) return leave(path, WHY.holdsSecret);
  const { mode } = await stat(source);
  await writeFile(await add(packing, `agents/${name}/${path}`), isUtf8(bytes) ? mask(text) : bytes, { mode });
}

function configOf({ host, wanted, mask }: Packing, name: string, leave: Leave): string {
  const file = join(host.profiles.dir(name), FILES.config);
  const text = readText(file);
  unwrap(parseYaml(file, text, settings));
  const document = parseDocument(text, { merge: true });
  const local = ['secret_store', ...(wanted.profile === undefined ? [] : HOME_SECTIONS)];
  for (const key of local.filter((it) => document.has(it))) document.delete(key);
  if (wanted.secrets) return document.contents ? document.toString() : '';
  for (const key of dropLiteralKeys(document, () => true)) leave(`${key} (${FILES.config})`, WHY.secret);
  // From its values alone, since a comment may hold an old key.
  return new Document(mask(document.toJS() ?? {})).toString();
}

async function addAgent(packing: Packing, name: string, leave: Leave): Promise<void> {
  const { host, wanted } = packing;
  const { profiles } = host;
  const place = (file: string): Promise<string> => add(packing, `agents/${name}/${file}`);
  await writeFile(await place(FILES.config), configOf(packing, name, leave), { mode: PRIVATE });
  if (wanted.secrets) editEnv(await place(FILES.secrets), profiles.secrets(name));
  else for (const secret of secretNames(profiles, name)) leave(secret, WHY.secret);

  const paths = [FILES.persona, FILES.identity, ...(wanted.history ? MEMORY_FILES : [])];
  for (const { name: skill, path } of listSkills(profiles, name)) {
    const files = path ? await unlessUnreadable(leave, skill, () => filesToCopy(path)) : [];
    for (const file of files ?? []) paths.push(`${pathWithin(profiles.dir(name), path ?? '')}/${file}`);
  }
  for (const path of paths) await addFile(packing, name, path, leave);
  if (wanted.history && host.sessions.existing().includes(name)) {
    await exportHistory(host, name, await place(HISTORY), packing.mask);
  }
}

function requireTarget(home: string, { file, replace }: Wanted): void {
  const found = statSync(file, { throwIfNoEntry: false });
  const hasFolder = isAbsolute(file) && statSync(dirname(file), { throwIfNoEntry: false })?.isDirectory();
  if (!hasFolder || (found && !found.isFile()) || ownFilesOf(home)(realPath(file))) {
    throw new Refusal(
      `The archive cannot be saved as ${file}. Give a new file's name, in a folder that exists.`,
      `无法将归档保存为 ${file}。请在已存在的文件夹中指定一个新文件名。`,
    );
  }
  if (found && !replace) {
    throw new Refusal(
      `${file} is there already. Pick another name, or replace it with --force.`,
      `${file} 已存在。请换一个名称。`,
    );
  }
}

async function save({ scratch, paths, wanted }: Packing): Promise<void> {
  const bytes = paths.reduce((sum, path) => sum + statSync(join(scratch, path)).size, 0);
  if (isOverLimit(paths.length, bytes)) {
    throw new Refusal(
      `An archive holds up to ${MAX_GIB} GiB in ${MAX_FILES} files, and this is more. Export one agent at a time, or leave the history out.`,
      `一个归档最多容纳 ${MAX_GIB} GiB、${MAX_FILES} 个文件，已超出。请逐个导出智能体，或不包含历史记录。`,
    );
  }
  const draft = `${wanted.file}.${randomUUID()}.part`;
  try {
    await create(
      { file: draft, cwd: scratch, gzip: true, portable: true, strict: true, mode: PRIVATE },
      paths,
    );
    await rename(draft, wanted.file);
  } finally {
    await rm(draft, { force: true });
  }
}

export function exportArchive(host: Host, wanted: Wanted): Promise<ExportReport> {
  const { profiles, board } = host;
  const names = wanted.profile === undefined ? profiles.names() : [wanted.profile];
  names.forEach(profiles.require);
  requireTarget(host.home, wanted);
  return withScratch(host.home, async (scratch) => {
    // A value in the keychain can be masked only once it has been fetched.
    for (const name of names) await answerOf(() => profiles.secrets(name));
    const packing: Packing = { host, wanted, scratch, mask: secretMasker(profiles), paths: [] };
    const report: ExportReport = { file: wanted.file, agents: names, leftOut: [] };
    const agents = names.map((name) => ({ name, schedules: packing.mask(listSchedules(board, name)) }));
    await writeFile(
      await add(packing, MANIFEST),
      JSON.stringify(manifest.parse({ format: FORMAT, agents }), null, 2),
    );
    for (const name of names) await addAgent(packing, name, leaving(report.leftOut, name));
    await save(packing);
    return report;
  });
}
