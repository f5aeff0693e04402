// Checks all that the team needs in order to work. No check keeps another from running.
import { accessSync, constants, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FILES } from '#host/agents/profiles/layout.ts';
import { slipsIn } from '#host/agents/profiles/slips.ts';
import { decodingProblem } from '#host/base/files/text-file.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { verifyAside } from '#host/base/storage/aside.ts';
import { backupsOf } from '#host/base/storage/backups.ts';
import type { Database } from '#host/base/storage/database.ts';
import { StorageFault } from '#host/base/storage/faults.ts';
import { MEMORY_FILES } from '#host/capabilities/memory/file.ts';
import { listSkills } from '#host/capabilities/skills/library.ts';
import { requireWorking } from '#host/runs/runtimes/probe.ts';
import { sandboxStatus } from '#host/workspaces/sandbox/confine.ts';
import { sandboxModes } from '#host/workspaces/sandbox/describe.ts';
import { chatTarget } from '#host/workspaces/targets/chat-target.ts';
import { describeBackend } from '#host/workspaces/targets/ready.ts';
import type { Finding, maintenanceApi } from '#shared/api/maintenance.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import { joined, type Phrase, phraseOf, refusalOf, unwrap, verbatim } from '#shared/refusal.ts';
import { runtimeLabel } from '#shared/runtimes.ts';
import { describeProblem, SANDBOX_STATES } from '#shared/sandbox.ts';
import { SKILL_FILE } from '#shared/skill.ts';
import { backUpNow, type MaintenanceContext } from './daily-backups.ts';

const LOW_BYTES = 500e6;

/** Linux's numbers for NFS, SMB, CIFS, SMB2, 9P and Ceph. */
const NETWORK_FILE_SYSTEMS = new Set([
  0x69_69, 0x51_7b, 0xff_53_4d_42, 0xfe_53_4d_42, 0x01_02_19_97, 0x00_c3_64_00,
]);

/** What is wrong with the disk under a home, if anything. */
export function diskWarning(home: string): Phrase | undefined {
  const { type, bavail, bsize } = statfsSync(home);
  if (home.startsWith('\\\\') || (process.platform === 'linux' && NETWORK_FILE_SYSTEMS.has(type))) {
    return {
      en: `${home} is on a network drive, where SQLite's locks cannot be trusted. Move it to a local disk, and set TROUPE_HOME.`,
      zh: `${home} 位于网络驱动器上，SQLite 的锁在那里不可靠。请把它移到本地磁盘，并设置 TROUPE_HOME。`,
    };
  }
  if (bavail * bsize >= LOW_BYTES) return undefined;
  const megabytes = Math.floor((bavail * bsize) / 1e6);
  return {
    en: `Only ${megabytes} MB are free under ${home}. Free some space.`,
    zh: `${home} 所在的磁盘只剩 ${megabytes} MB。请腾出空间。`,
  };
}

/** A check returns what it saw, marked if that deserves a warning, and throws a problem. */
type Seen = Phrase & { warning?: true };

async function check(
  area: Finding['area'],
  profile: string | null,
  look: () => Seen | Promise<Seen>,
): Promise<Finding> {
  const finding = (level: Finding['level'], { en, zh }: Phrase, restorable = false): Finding => ({
    area,
    profile,
    level,
    message: en,
    phrase: { en, zh },
    restorable,
  });
  try {
    const seen = await look();
    return finding(seen.warning ? 'warning' : 'ok', seen);
  } catch (error) {
    return finding('problem', phraseOf(error), error instanceof StorageFault && error.damaged);
  }
}

function checkHome(home: string): Seen {
  accessSync(home, constants.W_OK);
  const warning = diskWarning(home);
  return warning ? { ...warning, warning: true } : verbatim(home);
}

async function checkDatabase(db: Database): Promise<Seen> {
  await verifyAside(db.file);
  return { en: `${db.file} is sound.`, zh: `${db.file} 完好。` };
}

function checkBackups({ file }: Database): Seen {
  const [latest] = backupsOf(file);
  if (latest) return { en: `The latest is ${latest.path}.`, zh: `最近的备份是 ${latest.path}。` };
  return {
    en: 'There is no backup yet. Press “Back up now” in Settings, or run: troupe backup',
    zh: '还没有备份。请在设置中点击“立即备份”。',
    warning: true,
  };
}

function checkFiles({ profiles }: MaintenanceContext, profile: string): Seen {
  const { problem } = profiles.describe(profile);
  if (problem) throw refusalOf(problem);
  const texts = [
    ...[...Object.values(FILES), ...MEMORY_FILES].map((name) => join(profiles.dir(profile), name)),
    ...listSkills(profiles, profile).flatMap(({ path }) => (path ? join(path, SKILL_FILE) : [])),
  ];
  const undecodable = texts.values().map(decodingProblem).find(Boolean);
  if (undecodable) throw refusalOf(undecodable);
  const fallback = profiles.settings(profile).fallback_agent;
  if (fallback) profiles.require(fallback);
  const slips = slipsIn(profiles.settings(profile));
  const file = join(profiles.dir(profile), FILES.secrets);
  const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? 0;
  if (process.platform === 'win32' || mode % 0o100 === 0)
    return slips.length > 0
      ? { ...joined(slips), warning: true }
      : { en: 'Its files are in order.', zh: '文件正常。' };
  return {
    en: `Other users may read ${file}. Mend it with: chmod 600 ${file}`,
    zh: `其他用户可以读取 ${file}。请运行 chmod 600 ${file}。`,
    warning: true,
  };
}

/** Agents that share a model and a key share one call. */
function modelChecker(host: MaintenanceContext): (profile: string) => Promise<Seen> {
  const { profiles, workers } = host;
  const tests = new Map<string, Promise<unknown>>();
  function test(endpoint: ModelEndpoint): Promise<unknown> {
    const key = JSON.stringify(endpoint);
    const result = tests.get(key) ?? workers.borrow((worker) => worker.testModel(endpoint)).then(unwrap);
    tests.set(key, result);
    return result;
  }
  return async (profile) => {
    const { name } = profiles.settings(profile).runtime;
    if (name) {
      await requireWorking(host, profile);
      return { en: `${runtimeLabel(name).en} started.`, zh: `${runtimeLabel(name).zh} 可以启动。` };
    }
    const endpoints = profiles.endpoints(profile);
    await Promise.all(endpoints.map(test));
    const names = endpoints.map(({ model }) => model).join(', ');
    return { en: `${names} answered.`, zh: `${names} 可以连接。` };
  };
}

async function checkBackend(host: MaintenanceContext, profile: string): Promise<Seen> {
  const { user, os, folder } = await describeBackend(host, chatTarget(host.profiles, profile));
  const place = `${user} · ${os} · ${folder}`;
  return verbatim(place);
}

async function checkSandbox(host: MaintenanceContext): Promise<Seen> {
  const modes = sandboxModes(host.profiles);
  if (!modes.some(Boolean)) return { en: 'No agent uses it.', zh: '没有智能体使用它。' };
  const status = await sandboxStatus(host, { fresh: true });
  if (status.ok) return { en: `${status.program} works.`, zh: `${status.program} 工作正常。` };
  if (modes.includes(true)) throw refusalOf(describeProblem(status));
  return { ...describeProblem(status, SANDBOX_STATES.failed), warning: true };
}

export function checkEverything(host: MaintenanceContext): Promise<Finding[]> {
  const checkModels = modelChecker(host);
  const histories = host.sessions.existing();
  return Promise.all([
    check('home', null, () => checkHome(host.home)),
    check('database', null, () => checkDatabase(host.db)),
    check('backups', null, () => checkBackups(host.db)),
    check('sandbox', null, () => checkSandbox(host)),
    ...host.profiles
      .names()
      .flatMap((profile) => [
        check('settings', profile, () => checkFiles(host, profile)),
        ...(histories.includes(profile)
          ? [check('database', profile, () => checkDatabase(host.sessions.of(profile).db))]
          : []),
        check('model', profile, () => checkModels(profile)),
        check('backend', profile, () => checkBackend(host, profile)),
      ]),
  ]);
}

export const maintenanceHandlers: Handlers<typeof maintenanceApi, MaintenanceContext> = {
  'home.check': checkEverything,
  'home.backUp': backUpNow,
};
