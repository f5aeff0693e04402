// An agent's memory, skills and working files, and the names of the files that stay behind.
import { hash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { access, constants, cp, lstat, mkdir, realpath, rename } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { expandHome } from '#backends/local/expand-home.ts';
import { FILES } from '#host/agents/profiles/layout.ts';
import { isClutter } from '#host/base/files/paths.ts';
import { writeText } from '#host/base/files/text-file.ts';
import { entriesIn, joinEntries, MEMORY_FILES } from '#host/capabilities/memory/file.ts';
import { skillFolders } from '#host/capabilities/skills/folder.ts';
import { unlessUnreadable } from '../left-out.ts';
import { isFolder, namesIn } from './home.ts';
import { type AgentShare, bring, count, type Share } from './plan.ts';
import { WHY } from './reasons.ts';
import { recordOf, type Row, textOf } from './snapshot.ts';

const WORK_FOLDERS = ['workspace', 'plans'];
const SIGN_INS = ['auth.json', 'mcp-tokens'];

/** Read elsewhere in the import. */
const READ = new Set([
  ...Object.values(FILES),
  ...WORK_FOLDERS,
  'memories',
  'skills',
  'cron',
  'profiles',
  'kanban',
  'active_profile',
]);
const DATABASE_OR_LOCK = /^(state|kanban)\.db(-wal|-shm)?$|\.(lock|pid)$/;

async function isCopiable(path: string): Promise<boolean> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) return true;
  await access(path, constants.R_OK);
  return stats.isFile() || stats.isDirectory();
}

/** The copy appears whole or not at all. Links inside it stay links, so nothing outside it is pulled in. */
export async function copyWhole(share: Share, source: string, target: string): Promise<void> {
  if (existsSync(target)) return;
  const draft = join(share.plan.scratch, randomUUID());
  await cp(await realpath(source), draft, {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    // A container leaves files that belong to root, and they would stop every try at the same place.
    filter: async (path) => (await unlessUnreadable(share.leave, path, () => isCopiable(path))) ?? false,
  });
  if (!existsSync(draft)) return;
  await mkdir(dirname(target), { recursive: true });
  await rename(draft, target);
}

/** Entries are kept even past the limit, where the agent can then only shorten the file. */
function planMemory(agent: AgentShare, path: string): void {
  const keyOf = (entry: string): string => `${path}:${hash('sha1', entry)}`;
  const entries = entriesIn(join(agent.dir, path)).filter((entry) => !agent.taken.has(keyOf(entry)));
  count(agent, 'memories', entries.length);
  bring(agent, entries.map(keyOf), (dir) => {
    const file = join(dir, path);
    writeText(file, `${joinEntries([...new Set([...entriesIn(file), ...entries])])}\n`);
  });
}

/** `copies` has each path in the profile's folder here, with the path that it comes from. */
function planCopies(agent: AgentShare, part: 'skills' | 'files', copies: Map<string, string>): void {
  const { profiles } = agent.plan.host;
  for (const [path, source] of copies) {
    if (agent.taken.has(path)) continue;
    if (profiles.has(agent.name) && existsSync(join(profiles.dir(agent.name), path))) {
      agent.leave(path, WHY.fileExists);
      continue;
    }
    count(agent, part);
    bring(agent, [path], (dir) => copyWhole(agent, source, join(dir, path)));
  }
}

function skillsIn(root: string): string[] {
  const enters = (path: string): boolean => !isClutter(basename(path)) && isFolder(path);
  return namesIn(root)
    .map((name) => join(root, name))
    .filter(enters)
    .flatMap((folder) => skillFolders(folder, enters));
}

/** Its own, and those of `skills.external_dirs` that no earlier one has the name of. */
function skillsOf({ dir, leave }: AgentShare, config: Row): Map<string, string> {
  const copies = new Map(skillsIn(join(dir, 'skills')).map((folder) => [relative(dir, folder), folder]));
  for (const written of [recordOf(config.skills).external_dirs].flat().map(textOf).filter(Boolean)) {
    const root = resolve(dir, expandHome(written));
    if (!isFolder(root)) leave(`skills.external_dirs: ${written}`, WHY.gone);
    const names = new Set([...copies.keys()].map((path) => basename(path)));
    for (const folder of skillsIn(root))
      if (!names.has(basename(folder))) copies.set(join('skills', relative(root, folder)), folder);
  }
  return copies;
}

function listTheRest({ dir, leave }: AgentShare): void {
  const inCron = namesIn(join(dir, 'cron')).filter((name) => name !== 'jobs.json');
  for (const name of [...namesIn(dir), ...inCron.map((it) => `cron/${it}`)]) {
    if (READ.has(name) || DATABASE_OR_LOCK.test(name)) continue;
    // It holds copies of what is in state.db.
    if (name === 'sessions' && existsSync(join(dir, 'state.db'))) continue;
    if (isFolder(join(dir, name)) && readdirSync(join(dir, name)).length === 0) continue;
    leave(name, SIGN_INS.includes(name) ? WHY.oauth : WHY.file);
  }
}

export async function planFiles(agent: AgentShare, config: Row): Promise<void> {
  const { dir, leave } = agent;
  for (const path of MEMORY_FILES) {
    await unlessUnreadable(leave, path, () => planMemory(agent, path));
  }
  await unlessUnreadable(leave, 'skills', () => planCopies(agent, 'skills', skillsOf(agent, config)));
  for (const folder of WORK_FOLDERS) {
    const paths = (isFolder(join(dir, folder)) ? readdirSync(join(dir, folder)) : []).map(
      (it) => `${folder}/${it}`,
    );
    planCopies(
      agent,
      'files',
      new Map(paths.filter((path) => existsSync(join(dir, path))).map((path) => [path, join(dir, path)])),
    );
  }
  await unlessUnreadable(leave, dir, () => listTheRest(agent));
}
