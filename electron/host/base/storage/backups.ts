// A database's copies lie in `backups/` beside it: one for each of the last days, and one from before each migration.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { constants, copyFile } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import Sqlite from 'better-sqlite3';
import { dayOf } from '#shared/days.ts';
import { verifyAside } from './aside.ts';
import { explaining, verify } from './faults.ts';

const DAYS_KEPT = 7;
/** A file system may keep a clock of its own. */
const CLOCK_SLACK_MS = 60_000;
const DAILY = /-\d{4}-\d\d-\d\d\.db$/;

const folderOf = (file: string): string => join(dirname(file), 'backups');
const pathOf = (file: string, label: string): string =>
  join(folderOf(file), `${parse(file).name}-${label}.db`);

const todaysBackup = (file: string): string => pathOf(file, dayOf());

/** Newest first. */
export function backupsOf(file: string): { path: string; madeAt: number }[] {
  const folder = folderOf(file);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(`${parse(file).name}-`) && name.endsWith('.db'))
    .map((name) => ({ path: join(folder, name), madeAt: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.madeAt - a.madeAt);
}

/** Copies made while the clock was ahead would pass for the newest, and push out every later one. They keep their order. */
function backdateCopies(file: string): void {
  const now = Date.now();
  for (const [place, { path, madeAt }] of backupsOf(file).entries()) {
    const latest = new Date(now - place);
    if (madeAt > now + CLOCK_SLACK_MS) utimesSync(path, latest, latest);
  }
}

/** A copy under today's name does not count if it was made on an earlier day, by a clock that was ahead. */
export function hasTodaysBackup(file: string): boolean {
  backdateCopies(file);
  const madeAt = statSync(todaysBackup(file), { throwIfNoEntry: false })?.mtime;
  return madeAt !== undefined && dayOf(madeAt) >= dayOf();
}

/** A copy gets its name only when it is whole and sound, so that a bad one never pushes out a good one. */
async function adopt(file: string, draft: string, target: string): Promise<void> {
  settle(file, draft);
  await verifyAside(draft, file);
  renameSync(draft, target);
}

/** Leaves the copy one file, with no log beside it. */
function settle(file: string, draft: string, check?: typeof verify): void {
  const copy = new Sqlite(draft);
  try {
    explaining(file, () => copy.pragma('journal_mode = DELETE'));
    check?.(copy, file);
  } finally {
    copy.close();
  }
}

function draftFor(target: string): string {
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  rmSync(`${target}.part`, { force: true });
  return `${target}.part`;
}

export async function backUpForToday(db: {
  file: string;
  backup(target: string): Promise<void>;
}): Promise<string> {
  backdateCopies(db.file);
  const target = todaysBackup(db.file);
  const draft = draftFor(target);
  try {
    await db.backup(draft);
    await adopt(db.file, draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
  const daily = backupsOf(db.file).filter(({ path }) => DAILY.test(path));
  for (const { path } of daily.slice(DAYS_KEPT)) rmSync(path);
  return target;
}

/** Opening a database does not wait for anything, so this copy is made in one step. */
export function backUpVersion(sqlite: Sqlite.Database, version: number): void {
  const target = pathOf(sqlite.name, `v${version}`);
  const draft = draftFor(target);
  try {
    sqlite.prepare('VACUUM INTO ?').run(draft);
    settle(sqlite.name, draft, verify);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Has `edit` change a copy of a backup, which takes its place and its date if `edit` says that it changed anything. */
export async function editBackup(path: string, edit: (draft: string) => Promise<boolean>): Promise<void> {
  const { mtime } = statSync(path);
  const draft = draftFor(path);
  try {
    await copyFile(path, draft, constants.COPYFILE_FICLONE);
    if (!(await edit(draft))) return;
    await adopt(path, draft, path);
    utimesSync(path, mtime, mtime);
  } finally {
    rmSync(draft, { force: true });
  }
}
