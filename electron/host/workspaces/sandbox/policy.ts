// What one run's sandbox may write, read and reach.
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { trustedFolders } from '#backends/local/environment.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import { agentLinkFiles } from '#host/base/files/run-folder.ts';
import { CODE_CACHE } from '#host/base/utils/cache-folders.ts';
import { sandboxFolder } from '#host/workspaces/layout.ts';
import type { BackendTarget, RunSandbox } from '#host/workspaces/targets/target.ts';
import { Refusal } from '#shared/refusal.ts';
import { presetOf } from '#shared/runtimes.ts';
import { isWithin, type PathAccess, ruleFor, type SandboxRule } from '#shared/sandbox.ts';
import { prepareCache, prepareTemp } from './caches.ts';
import { gitRules, type GitUse, prepareGit } from './git.ts';
import { listedPaths } from './links.ts';
import { credentialPaths, homeSettings, settingsWithoutTokens, toolSettingsPaths } from './person.ts';
import { isVendors, needsNetwork, vendorRules } from './vendor.ts';

/** What a sandbox is for. */
export interface SandboxUse {
  /** Names its temporary folder: a task's id, or a chat's. */
  work: string;
  /** Folders in Troupe's home that it may read, such as its attachments and its parents' files. */
  inputs: string[];
  loan?: GitUse['loan'];
}

/** The only parts of Troupe's home that a sandbox can be given. */
const GIVEN_IN_HOME =
  /^(kanban\/(?!versions|boards)[^/]+\/[^/]+|((profiles|trash)\/[^/]+\/)?(workspace|skills|home))(\/|$)/;

export function mayBeGiven(home: string, path: string): boolean {
  const inner = pathWithin(realPath(home), path);
  return inner === null || GIVEN_IN_HOME.test(inner);
}

/** For what the host reads on an agent's word, such as a file to send. The agent may have made it a link. */
export function isHiddenFromAgents(home: string, path: string): boolean {
  const real = realPath(path);
  const hidden = ['/proc', '/dev', ...credentialPaths(), ...toolSettingsPaths()];
  return !mayBeGiven(home, real) || hidden.some((it) => isWithin(realPath(it), real));
}

const rulesFor = (access: PathAccess, paths: string[]): SandboxRule[] =>
  paths.map((path) => ({ path: realPath(path), access }));

/** Troupe's own code, and the folders in which it and the person's shell look for programs. */
function programsRunOutside(): string[] {
  // The built code is in out/main, and the source as deep as this.
  const root = resolve(import.meta.dirname, import.meta.dirname.endsWith('main') ? '../..' : '../../../..');
  const own = ['out', 'build', 'node_modules', 'package.json'].map((name) => join(root, name));
  return [...own, dirname(process.execPath), dirname(CODE_CACHE), ...trustedFolders()].filter(existsSync);
}

/** Linux gives the sandbox a /tmp of its own and an empty /run, since both hold sockets that lead out. */
function systemRules(temp: string): SandboxRule[] {
  if (process.platform !== 'linux') return rulesFor('write', [temp]);
  const needed = ['/etc/resolv.conf', '/run/current-system', '/run/opengl-driver', '/run/media'].filter(
    existsSync,
  );
  return [
    ...['/tmp', '/var/tmp'].map((path): SandboxRule => ({
      path: realPath(path),
      access: 'write',
      source: temp,
    })),
    ...rulesFor('none', ['/run']),
    ...rulesFor('read', needed),
  ];
}

const hiddenWorkspace = (path: string): Refusal =>
  new Refusal(
    `${path} holds credentials or Troupe's own files, so the sandbox hides it. Choose another folder to work in.`,
    `${path} 中存有凭据或 Troupe 自身的文件，沙盒会将其隐藏。请另选一个工作文件夹。`,
  );

export function policyFor(
  profiles: Profiles,
  target: BackendTarget,
  use: SandboxUse,
  program: string,
): RunSandbox {
  const { home } = profiles;
  const { profile, settings } = target;
  const workspace = realPath(target.workspace);
  const listed = (paths: string[]): string[] =>
    listedPaths(profiles, profile, paths)
      .map(realPath)
      .filter((path) => mayBeGiven(home, path));
  const [writable, readable] = [listed(settings.writable), listed(settings.readable)];
  const isListed = (path: string, among: string[]): boolean => among.includes(path);
  const [temp, cache] = [prepareTemp(home, use.work), sandboxFolder(home, 'cache')];

  const hidden = rulesFor('none', [...credentialPaths(), home]);
  const isHidden = (path: string): boolean =>
    !mayBeGiven(home, path) ||
    (pathWithin(realPath(home), path) === null &&
      ruleFor([...hidden, ...rulesFor('read', [...readable, ...writable])], path).access === 'none');
  if (isHidden(workspace)) throw hiddenWorkspace(target.workspace);

  // Only what is there can be mounted, and the agent may write its first skill during the run.
  const skills = join(profiles.dir(profile), 'skills');
  mkdirSync(skills, { recursive: true });
  const inputs = [skills, ...use.inputs].map(realPath).filter((path) => !isHidden(path));
  const isWritten = (path: string): boolean =>
    [workspace, ...writable].some((folder) => isWithin(folder, path));
  const vendor = presetOf(profiles.settings(profile).runtime.name);
  if (vendor && !settings.network) throw needsNetwork(profile, vendor);
  const vendors = credentialPaths()
    .filter((path) => isVendors(vendor, path))
    .map(realPath);
  const git = prepareGit(home);
  const rules: SandboxRule[] = [
    ...systemRules(temp),
    // The home folder may lie in /tmp.
    ...rulesFor('read', [homedir(), ...[...inputs, ...readable].filter((path) => !isWritten(path))]),
    ...(isWritten(realPath(homedir())) ? homeSettings() : []),
    ...rulesFor('read', programsRunOutside()).filter(({ path }) => !isHidden(path)),
    ...settingsWithoutTokens(sandboxFolder(home, 'settings')).filter(({ path }) => !isListed(path, readable)),
    // Whatever else names them, the hidden paths stay hidden unless the person lists that very path.
    ...hidden
      .filter(({ path }) => !vendors.includes(path))
      .map((rule): SandboxRule => (isListed(rule.path, readable) ? { ...rule, access: 'read' } : rule)),
    ...rulesFor('read', [
      ...inputs.filter((path) => pathWithin(realPath(home), path) !== null && !isWithin(workspace, path)),
      ...agentLinkFiles(home),
      git.folder,
    ]),
    ...(vendor ? vendorRules(vendor, prepareTemp(home, `${use.work}.vendor`)) : []),
    ...rulesFor('write', [workspace, cache, ...writable]),
  ];
  if (use.loan && isHidden(use.loan.store)) throw hiddenWorkspace(use.loan.store);
  const repositories = gitRules(rules, { home, workspace, writable, loan: use.loan });
  rules.push(...repositories.rules);
  const tmp = process.platform === 'linux' ? '/tmp' : temp;
  const env = {
    ...prepareCache(cache),
    ...git.env,
    TMPDIR: tmp,
    TMP: tmp,
    TEMP: tmp,
    XDG_RUNTIME_DIR: tmp,
    CHROME_CONFIG_HOME: tmp,
  };
  const marked = rules.map((rule): SandboxRule =>
    isListed(rule.path, [...writable, ...readable]) ? { ...rule, listed: true } : rule,
  );
  return { ...repositories, rules: marked, network: settings.network, env, program };
}
