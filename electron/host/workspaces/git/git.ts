// Troupe's own git commands. They run outside any sandbox, so they must start nothing that an agent has written.
import { join, posix } from 'node:path';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { Refusal } from '#shared/refusal.ts';
import { isWithin } from '#shared/sandbox.ts';
import { mayBeAgents } from './origin.ts';
import { textOf } from './settings.ts';

/** Hooks and monitors are programs, and a nested repository has settings of its own that name more. */
export const NOTHING_RUN = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'submodule.recurse=false',
  'diff.ignoreSubmodules=dirty',
  'core.quotePath=false',
  'gc.auto=0',
  'maintenance.auto=false',
];

export const options = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

export interface Git {
  /** The output, or null when git fails. */
  ask(this: void, ...args: string[]): Promise<string | null>;
  must(this: void, ...args: string[]): Promise<string>;
  /** The output as it is. */
  bytes(this: void, ...args: string[]): Promise<Buffer>;
  /** The entries that a command with `-z` gives. */
  list(this: void, ...args: string[]): Promise<string[]>;
}

export const gitRefused = (said: string): Refusal =>
  new Refusal(`Git refused: ${said}`, `Git 拒绝了该操作：${said}`);

export function gitAt(machine: Pick<Machine, 'run'>, place: string[]): Git {
  const run = (args: string[]): ReturnType<Machine['run']> =>
    machine.run('git', ...place, ...options(NOTHING_RUN), ...args);
  async function succeed(args: string[]): ReturnType<Machine['run']> {
    const result = await run(args);
    if (result.ok) return result;
    throw gitRefused(result.output);
  }
  return {
    ask: (...args) => run(args).then(({ ok, output }) => (ok ? output : null)),
    must: async (...args) => (await succeed(args)).output,
    bytes: async (...args) => (await succeed(args)).bytes,
    list: async (...args) =>
      String((await succeed(args)).bytes)
        .split('\0')
        .slice(0, -1),
  };
}

const ONLY_FETCH = ['--quiet', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head'];

/** From a repository or a bundle on the same machine. */
export const fetchFrom = ({ must }: Git, path: string, refspec: string): Promise<string> =>
  must('-c', 'protocol.file.allow=always', 'fetch', ...ONLY_FETCH, path, refspec);

/** The settings with which one of those commands would start a program, or write in another folder. */
const RUNS_SOMETHING = new RegExp(
  `^(${[
    '(filter|includeif|hook|credential|protocol|url)\\..*',
    'lfs\\.(extension|customtransfer)\\..*',
    '(merge|diff|gpg)\\.(.*\\.)?(driver|command|textconv|external|program|defaultkeycommand)',
    'core\\.(worktree|editor|sshcommand|askpass|gitproxy|alternaterefscommand)',
    'extensions\\.partialclone|remote\\..*\\.(promisor|partialclonefilter|uploadpack|receivepack|vcs)',
    'branch\\..*\\.mergeoptions|pull\\.twohead',
  ].join('|')})$`,
  's',
);

/** The first of the repository's own settings that could start a program. */
export async function settingThatRuns({ must }: Git, more?: RegExp): Promise<string | undefined> {
  const listed = await must('config', '--list', '--show-scope', '--name-only', '--null');
  return [...listed.matchAll(/([^\0]*)\0([^\0]*)\0/g)].find(
    ([, scope = '', name = '']) =>
      /^(local|worktree)$/.test(scope) && (RUNS_SOMETHING.test(name) || more?.test(name)),
  )?.[2];
}

/** Leaving such a setting out could commit what a filter was to encrypt, so the repository is refused instead. */
export async function requireHarmless(
  { home }: Machine,
  git: Git,
  path: string,
  gitFolders: string[],
): Promise<void> {
  if (!home || !gitFolders.some((folder) => mayBeAgents(home, folder))) return;
  const key = await settingThatRuns(git);
  if (!key) return;
  throw new Refusal(
    `An agent may have written the git settings of ${path}, and ${key} there could run a program outside the sandbox. Remove that setting, or move it to your global git settings if it is yours.`,
    `${path} 的 git 设置可能由智能体写入，其中的 ${key} 可能在沙盒之外运行程序。请删除该设置；如果是你自己的设置，请移到全局 git 设置中。`,
  );
}

export const DRIVERS = 'filter\\..*\\.(clean|smudge|process)|merge\\..*\\.driver';

/** The words of the person's settings that match `keys`. Any of them may name a script in the repository. */
export async function wordsOfSettings({ ask }: Git, keys: string): Promise<string[]> {
  const commands = await ask('config', '--get-regexp', `^(${keys})$`);
  return commands?.split(/[\s"';|&()<>]+/) ?? [];
}

const changedScript = (script: string, original: string): Refusal =>
  new Refusal(
    `Git would run ${script} outside the sandbox, and it differs from the one in ${original}. Make the two the same.`,
    `Git 会在沙盒之外运行 ${script}，而它与 ${original} 中的版本不同。请先让两者一致。`,
  );

/** A worktree holds the agent's copy of such a script. */
export async function requireSameScripts(git: Git, folder: string, original: string): Promise<void> {
  const changed = (await wordsOfSettings(git, DRIVERS)).find(
    (word) => ![textOf(join(original, word)), ''].includes(textOf(join(folder, word))),
  );
  if (changed) throw changedScript(changed, original);
}

/** Before a task's branch is checked out or merged, which runs the scripts that it brings. `trusted` is the person's. */
export async function requireSameScriptsOn(
  { git, path: original }: { git: Git; path: string },
  branch: string,
  trusted = 'HEAD',
): Promise<void> {
  if (branch === trusted) return;
  const words = (await wordsOfSettings(git, DRIVERS)).map((word) => posix.normalize(word));
  if (words.length === 0) return;
  const changedIn = async (...range: string[]): Promise<string[]> =>
    (await git.must('diff', '--name-only', '-z', '--no-renames', '--diff-filter=d', ...range, '--')).split(
      '\0',
    );
  const differing = new Set(await changedIn(trusted, branch));
  // What the person has changed since the branch began is not its doing. A folder on the way may have become a link.
  const changed = (await changedIn(`${trusted}...${branch}`)).find(
    (path) => path && differing.has(path) && words.some((word) => isWithin(path, word)),
  );
  if (changed) throw changedScript(`${changed} of ${branch}`, original);
}

/** For a command that only compares files, and stores none. */
export async function withoutFilters({ ask }: Git): Promise<string[]> {
  const keys = await ask('config', '--name-only', '--get-regexp', '^filter\\..*\\.(clean|process|required)$');
  return options(keys?.split('\n').map((key) => `${key}=`) ?? []);
}

/** The paths at which the index holds another repository. */
export async function nestedIn({ must }: Git): Promise<string[]> {
  const entries = (await must('ls-files', '--stage', '-z')).matchAll(/(?:^|\0)160000 \w+ \d\t([^\0]+)/g);
  return [...new Set(Array.from(entries, ([, path = '']) => path))];
}
