// Checks all that the team needs in order to work. No check keeps another from running.
import { accessSync, constants, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '#shared/api/upkeep.ts';
import type { ModelEndpoint } from '#shared/model.ts';
import { type Phrase, phraseOf, refusalOf, unwrap, verbatim } from '#shared/refusal.ts';
import { chatSite } from '../backends/places.ts';
import { describeBackend } from '../backends/reach.ts';
import type { Host } from '../host.ts';
import { FILES } from '../profiles/layout.ts';
import { backupsOf } from '../storage/backups.ts';
import type { Database } from '../storage/database.ts';
import { StorageFault } from '../storage/faults.ts';
import { diskWarning } from './disk.ts';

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

function checkDatabase(db: Database): Seen {
  db.verify();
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

function checkFiles({ profiles }: Host, profile: string): Seen {
  const { problem } = profiles.describe(profile);
  if (problem) throw refusalOf(problem);
  const file = join(profiles.dir(profile), FILES.secrets);
  const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? 0;
  if (process.platform === 'win32' || mode % 0o100 === 0)
    return { en: 'Its files are in order.', zh: '文件正常。' };
  return {
    en: `Other users may read ${file}. Mend it with: chmod 600 ${file}`,
    zh: `其他用户可以读取 ${file}。请运行 chmod 600 ${file}。`,
    warning: true,
  };
}

/** Agents that share a model and a key share one call. */
function modelChecker({ profiles, workers }: Host): (profile: string) => Promise<Seen> {
  const tests = new Map<string, Promise<unknown>>();
  function test(endpoint: ModelEndpoint): Promise<unknown> {
    const key = JSON.stringify(endpoint);
    const result = tests.get(key) ?? workers.borrow((worker) => worker.testModel(endpoint)).then(unwrap);
    tests.set(key, result);
    return result;
  }
  return async (profile) => {
    const endpoints = profiles.endpoints(profile);
    await Promise.all(endpoints.map(test));
    const names = endpoints.map(({ model }) => model).join(', ');
    return { en: `${names} answered.`, zh: `${names} 可以连接。` };
  };
}

async function checkBackend(host: Host, profile: string): Promise<Seen> {
  const { user, os, folder } = await describeBackend(host, profile, chatSite(host.profiles, profile));
  const place = `${user} · ${os} · ${folder}`;
  return verbatim(place);
}

export function checkEverything(host: Host): Promise<Finding[]> {
  const checkModels = modelChecker(host);
  const histories = host.sessions.existing();
  return Promise.all([
    check('home', null, () => checkHome(host.home)),
    check('database', null, () => checkDatabase(host.db)),
    check('backups', null, () => checkBackups(host.db)),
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
