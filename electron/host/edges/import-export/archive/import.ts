// Every agent of an archive is made ready out of sight. Only then do they move in, with nothing in between.
import { existsSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { withoutReferences } from '#host/agents/masking/commands.ts';
import { identity } from '#host/agents/profiles/identity.ts';
import { addMissingFiles, FILES } from '#host/agents/profiles/layout.ts';
import { followNames } from '#host/agents/profiles/mentions.ts';
import { requireFreeName } from '#host/agents/profiles/names.ts';
import { admit } from '#host/agents/profiles/staging.ts';
import { editEnv, readEnv } from '#host/agents/secrets/env-file.ts';
import { readText } from '#host/base/files/text-file.ts';
import { editYaml, parseYaml, putValue } from '#host/base/files/yaml-file.ts';
import { verifyAside } from '#host/base/storage/aside.ts';
import { openDatabase } from '#host/base/storage/database.ts';
import { newId } from '#host/base/utils/ids.ts';
import { entriesIn, MEMORY_FILES } from '#host/capabilities/memory/file.ts';
import { skillFolders } from '#host/capabilities/skills/folder.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { historySchema } from '#host/state/databases/history-schema.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { findSchedule, saveSchedule } from '#host/state/schedules/schedules.ts';
import { hasSession } from '#host/state/sessions/sessions.ts';
import { countSessions, putToRest } from '#host/state/transfer/history.ts';
import { withProfileReleased } from '#host/work/suspend/suspend.ts';
import type { ImportReport, MissingKey } from '#shared/api/import-export.ts';
import type { Counts } from '#shared/export-parts.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { Refusal, unwrap } from '#shared/refusal.ts';
import { HOME_SECTIONS } from '#shared/setting-keys.ts';
import { settings } from '#shared/settings.ts';
import {
  countChannels,
  freeName,
  isDefaultUnused,
  pauseChannels,
  TEAM_KEEPS_SETTINGS,
  withOwnTokens,
} from '../arrival.ts';
import { type Leave, leaving } from '../left-out.ts';
import { withScratch } from '../slices.ts';
import { BOARD, HISTORY, type Manifest } from './format.ts';
import { admitBoard, damagedBoard, prepareBoard } from './import-board.ts';
import { noteMissingKeys } from './missing-keys.ts';
import { unpack } from './unpack.ts';

interface Arrival {
  from: string;
  name: string;
  staged: string;
  schedules: Manifest['agents'][number]['schedules'];
  withheld: string[];
}

function arrivalsOf(
  host: EdgesContext,
  { agents }: Manifest,
  scratch: string,
  given: string | undefined,
): Arrival[] {
  if (given !== undefined && agents.length > 1) {
    throw new Refusal(
      `The archive holds ${agents.length} agents, so they cannot take one name. Import it without, and rename them afterwards.`,
      `归档中有 ${agents.length} 个智能体，不能共用一个名称。请先导入，再分别重命名。`,
    );
  }
  const takesDefault = isDefaultUnused(host);
  if (given !== undefined && !(given === DEFAULT_PROFILE && takesDefault)) requireFreeName(host.home, given);
  const spoken = agents.map(({ name }) => name);
  return agents.map(({ name: from, schedules, withheld }) => {
    const others = spoken.filter((other) => other !== from);
    const name =
      given ?? (from === DEFAULT_PROFILE && takesDefault ? from : freeName(host.home, from, others));
    spoken.push(name);
    return { from, name, schedules, withheld, staged: join(scratch, 'agents', from) };
  });
}

const damagedHistory = (from: string): Refusal =>
  new Refusal(
    `The conversations of ${from} in the archive are damaged, or from a newer Troupe, so nothing was imported. Export it again, perhaps without its history.`,
    `归档中 ${from} 的对话已损坏，或来自更新版本的 Troupe，因此未导入任何内容。请重新导出，也可以不包含历史记录。`,
  );

async function verifyDatabases({ agents }: Manifest, scratch: string): Promise<void> {
  const files = agents.map(
    ({ name }) => [join(scratch, 'agents', name, HISTORY), damagedHistory(name)] as const,
  );
  for (const [file, refusal] of [...files, [join(scratch, BOARD), damagedBoard()] as const])
    if (existsSync(file)) await verifyAside(file).catch(() => Promise.reject(refusal));
}

/** Returns how many conversations it has. */
function prepareHistory({ staged, from }: Arrival): number {
  if (!existsSync(join(staged, HISTORY))) return 0;
  let db;
  try {
    db = openDatabase(join(staged, HISTORY), historySchema);
    putToRest(db);
    return countSessions(db);
  } catch {
    throw damagedHistory(from);
  } finally {
    db?.close();
  }
}

/** Returns how many keys and channels it has. */
function prepareSecrets({ profiles }: EdgesContext, { staged, name }: Arrival, leave: Leave): Counts {
  const file = join(staged, FILES.secrets);
  const all = readEnv(file);
  const own = withOwnTokens(profiles, name, all, leave);
  editEnv(file, Object.fromEntries(Object.keys(all).flatMap((key) => (key in own ? [] : [[key, null]]))));
  const channels = countChannels(own);
  if (channels > 0) pauseChannels(staged);
  return { keys: Object.keys(own).length, channels };
}

function prepare(host: EdgesContext, arrival: Arrival, names: Map<string, string>, leave: Leave): Counts {
  const { staged, from, name, schedules } = arrival;
  const at = (file: string): string => join(staged, file);
  const persona = Number(existsSync(at(FILES.persona)));
  addMissingFiles(staged);
  unwrap(parseYaml(`${from}/${FILES.config}`, readText(at(FILES.config)), settings));
  unwrap(parseYaml(`${from}/${FILES.identity}`, readText(at(FILES.identity)), identity));
  editYaml(at(FILES.config), settings, (document) => {
    const teamSections = name === DEFAULT_PROFILE ? [] : [...HOME_SECTIONS];
    // The budget of `default` is the team's, and any other's is one agent's. Neither may turn into the other.
    if ((from === DEFAULT_PROFILE) !== (name === DEFAULT_PROFILE)) teamSections.push('budget');
    for (const section of teamSections.filter((it) => document.has(it))) {
      document.delete(section);
      leave(section, TEAM_KEEPS_SETTINGS);
    }
    followNames(document, names);
    // A file from elsewhere opens no port.
    putValue(document, ['gateway', 'api', 'enabled'], null);
  });
  const counts: Counts = {
    persona,
    settings: Object.keys(parse(readText(at(FILES.config))) ?? {}).length,
    ...prepareSecrets(host, arrival, leave),
    memories: MEMORY_FILES.flatMap((file) => entriesIn(at(file))).length,
    skills: skillFolders(at('skills'), (path) => statSync(path).isDirectory()).length,
    conversations: prepareHistory(arrival),
    schedules: schedules.length,
  };
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
}

/** `default` is the home itself, so its files move one by one. Settings that were made here mostly win. */
function fillDefault({ home }: EdgesContext, { staged }: Arrival): void {
  const sections: object = parse(readText(join(staged, FILES.config)), { merge: true }) ?? {};
  for (const folder of ['memories', 'skills']) {
    for (const it of readdirSync(join(staged, folder)))
      renameSync(join(staged, folder, it), join(home, folder, it));
  }
  for (const file of [HISTORY, FILES.persona, FILES.identity, FILES.secrets]) {
    if (existsSync(join(staged, file))) renameSync(join(staged, file), join(home, file));
  }
  editYaml(join(home, FILES.config), settings, (document) => {
    for (const [key, value] of Object.entries(sections)) {
      if (key === 'model' || key === 'platforms' || !document.has(key)) putValue(document, [key], value);
    }
  });
}

function addSchedules({ board, sessions }: EdgesContext, { name, schedules }: Arrival): void {
  for (const { session, ...schedule } of schedules) {
    saveSchedule(board, {
      ...schedule,
      id: newId('c', (id) => findSchedule(board, id) !== undefined),
      profile: name,
      creator: null,
      // An archive may be somebody else's, and could name this home's keys.
      condition: schedule.condition && withoutReferences(schedule.condition),
      checks: schedule.checks.map(withoutReferences),
      session: session !== null && hasSession(sessions.of(name), session) ? session : null,
      paused: true,
      nextAt: null,
      createdAt: Date.now(),
    });
  }
}

async function moveIn(host: EdgesContext, arrivals: Arrival[], addBoard: () => void): Promise<void> {
  const moveAll = (): void =>
    host.db.transaction(() => {
      addBoard();
      for (const arrival of arrivals) {
        if (arrival.name === DEFAULT_PROFILE) fillDefault(host, arrival);
        else admit(host.home, arrival.staged, arrival.name);
        addSchedules(host, arrival);
      }
    });
  if (arrivals.some(({ name }) => name === DEFAULT_PROFILE))
    await withProfileReleased(host, DEFAULT_PROFILE, moveAll);
  else moveAll();
  host.profiles.changed();
}

export const importArchive = (
  host: EdgesContext,
  { file, name }: { file: string; name?: string },
  mode: 'preview' | 'apply',
): Promise<ImportReport> =>
  withScratch(host.home, async (scratch) => {
    const manifest = await unpack(host.home, file, scratch);
    await verifyDatabases(manifest, scratch);
    const arrivals = arrivalsOf(host, manifest, scratch, name);
    const missingKeys: MissingKey[] = [];
    const report: ImportReport = {
      source: file,
      agents: [],
      boards: [],
      paused: 0,
      leftOut: [],
      missingKeys,
    };
    const names = new Map(arrivals.map((arrival) => [arrival.from, arrival.name]));
    for (const arrival of arrivals) {
      const counts = prepare(host, arrival, names, leaving(report.leftOut, arrival.name));
      report.agents.push({ name: arrival.name, from: arrival.from, counts });
      noteMissingKeys(missingKeys, {
        ...arrival,
        settings: unwrap(parseYaml(FILES.config, readText(join(arrival.staged, FILES.config)), settings)),
        secrets: readEnv(join(arrival.staged, FILES.secrets)),
      });
    }
    const projects = prepareBoard(host, scratch, names, report);
    for (const schedule of arrivals.flatMap(({ schedules }) => schedules)) {
      schedule.reviewer &&= names.get(schedule.reviewer) ?? schedule.reviewer;
      schedule.project &&=
        projects.get(schedule.project) ?? findProject(host.board, schedule.project)?.name ?? null;
    }
    const hasBoard = report.boards.length > 0 || projects.size > 0 || !!report.sharedMemories;
    if (mode === 'apply') await moveIn(host, arrivals, () => hasBoard && admitBoard(host, scratch));
    return report;
  });
