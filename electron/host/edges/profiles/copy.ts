// What a new profile takes from its source. Everything is copied by name, since `default` is the home itself,
// with the other profiles, the boards and the schedules inside it.
import { existsSync, readdirSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { impliedKeyName } from '#host/agents/profiles/endpoints.ts';
import { FILES } from '#host/agents/profiles/layout.ts';
import { dropLiteralKeys } from '#host/agents/secrets/literal-keys.ts';
import { placeholdersIn } from '#host/agents/secrets/placeholders.ts';
import { writeSecrets } from '#host/agents/secrets/store.ts';
import { PRIVATE, readText, writeText } from '#host/base/files/text-file.ts';
import { editYaml, parseYaml, putValue } from '#host/base/files/yaml-file.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { SIGN_IN_SECRET } from '#shared/mcp.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { type Phrase, unwrap, verbatim } from '#shared/refusal.ts';
import type { RuntimeName } from '#shared/runtimes.ts';
import { HOME_SECTIONS } from '#shared/setting-keys.ts';
import { type Settings, settings } from '#shared/settings.ts';

export interface CopyPlan {
  from: string;
  copy: 'model' | 'settings' | 'all';
  secrets: boolean;
  /** In place of the source's. */
  runtime?: RuntimeName;
}

interface Report {
  copied: Phrase[];
  withheld: Phrase[];
}

/** These make one agent the one who answers at an address. Two agents with the same would fight over it. */
export const CHANNEL_SECRET = /(^|_)BOT_TOKEN$|^(SLACK_)?APP_TOKEN$|^API_SERVER_KEY$|_ALLOWED_USERS$/i;

const SETUP_FOLDERS = { skills: { en: 'skills', zh: '技能' }, skins: { en: 'skins', zh: '皮肤' } };

/** Returns whether there was anything to copy. Links are followed, so that the copy shares no file with its source. */
async function copyFolder(source: string, target: string, name: string): Promise<boolean> {
  const folder = join(source, name);
  if (!existsSync(folder) || readdirSync(folder).length === 0) return false;
  await cp(folder, join(target, name), {
    recursive: true,
    dereference: true,
    filter: (path) => existsSync(path),
  });
  return true;
}

/** What a blank profile takes: the settings that its source thinks with, unless it is to think with something else. */
function thinkingOf(
  { model, runtime }: Settings,
  plan: CopyPlan,
): Partial<Pick<Settings, 'model' | 'runtime'>> {
  if (plan.runtime && plan.runtime !== runtime.name) return {};
  if (runtime.name) return { runtime };
  return Object.keys(model).length > 0 ? { model } : {};
}

function copyConfig({ profiles }: EdgesContext, plan: CopyPlan, target: string, report: Report): void {
  const file = join(target, FILES.config);
  const theirs = profiles.settings(plan.from);
  const { secret_store } = theirs;
  if (plan.copy !== 'model') {
    const source = join(profiles.dir(plan.from), FILES.config);
    const text = readText(source);
    unwrap(parseYaml(source, text, settings));
    writeText(file, text, PRIVATE);
    report.copied.push({ en: 'settings', zh: '设置' });
  }
  editYaml(file, settings, (document) => {
    for (const [section, value] of Object.entries(plan.copy === 'model' ? thinkingOf(theirs, plan) : {})) {
      putValue(document, [section], value);
      report.copied.push({ en: `${section} settings`, zh: section === 'model' ? '模型设置' : '引擎设置' });
    }
    if (plan.runtime && plan.runtime !== theirs.runtime.name)
      putValue(document, ['runtime'], { name: plan.runtime });
    if (secret_store === 'keychain') putValue(document, ['secret_store'], secret_store);
    // The budget of `default` is the team's, which the copy is under anyway.
    const teamSections = plan.from === DEFAULT_PROFILE ? [...HOME_SECTIONS, 'budget'] : HOME_SECTIONS;
    for (const section of teamSections.filter((name) => document.has(name))) {
      document.delete(section);
      report.withheld.push({ en: `the team's ${section} settings`, zh: `团队的 ${section} 设置` });
    }
    const dropped = dropLiteralKeys(document, (name) => !plan.secrets || CHANNEL_SECRET.test(name));
    for (const name of new Set(dropped)) {
      report.withheld.push({ en: `${name} in config.yaml`, zh: `config.yaml 中的 ${name}` });
    }
  });
}

/** Value by value, and not as a file, whose comments may hold an old token. */
function copySecrets({ profiles }: EdgesContext, plan: CopyPlan, target: string, report: Report): void {
  const theirs = profiles.settings(plan.from);
  const thinking = thinkingOf(theirs, plan);
  const needed = [impliedKeyName(thinking.model ?? {}), ...placeholdersIn(thinking)];
  const wanted = Object.entries(profiles.secrets(plan.from)).filter(
    ([name]) => plan.copy !== 'model' || needed.includes(name),
  );
  const allowed = (name: string): boolean =>
    plan.secrets && !CHANNEL_SECRET.test(name) && !SIGN_IN_SECRET.test(name);
  writeSecrets(
    join(target, FILES.secrets),
    Object.fromEntries(wanted.filter(([name]) => allowed(name))),
    theirs.secret_store,
  );
  for (const [name] of wanted) report[allowed(name) ? 'copied' : 'withheld'].push(verbatim(name));
}

/** Fills the furnished folder `target`, and says with what. */
export async function copyProfile(host: EdgesContext, plan: CopyPlan, target: string): Promise<Report> {
  const report: Report = { copied: [], withheld: [] };
  const source = host.profiles.dir(plan.from);
  copyConfig(host, plan, target, report);
  if (plan.copy !== 'model') {
    writeText(join(target, FILES.persona), host.profiles.persona(plan.from));
    report.copied.push({ en: 'persona', zh: '人设' });
    for (const [folder, label] of Object.entries(SETUP_FOLDERS)) {
      if (await copyFolder(source, target, folder)) report.copied.push(label);
    }
  }
  if (plan.copy === 'all') {
    if (await copyFolder(source, target, 'memories')) report.copied.push({ en: 'memory', zh: '记忆' });
    await copyFolder(source, target, 'sessions');
    await host.sessions.backup(plan.from, join(target, 'state.db'));
    report.copied.push({ en: 'history', zh: '历史记录' });
  }
  copySecrets(host, plan, target, report);
  return report;
}
