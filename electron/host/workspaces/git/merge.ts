// Builds the commit that the target is to move to, in a worktree of Troupe's own. Each trial gets a new one, and
// Troupe's git is done with it before any check runs there.
import { hash, randomBytes } from 'node:crypto';
import { dirname, parse, posix } from 'node:path';
import type { Range } from '#host/state/board/merges.ts';
import { Refusal } from '#shared/refusal.ts';
import { personEnvironment } from './as-person.ts';
import { addWorktree } from './checkout.ts';
import { DRIVERS, type Git, gitAt, options, wordsOfSettings } from './git.ts';
import { commitOf } from './merged.ts';
import { conflictsIn, type Repository, signedAs } from './worktree.ts';

/** Another home may be merging in the same repository, and this home in another. */
const prefixOf = (home: string, repository: string): string =>
  `merge-${hash('sha256', home + repository).slice(0, 8)}-`;

export const newTrialName = (home: string, repository: string): string =>
  prefixOf(home, repository) + randomBytes(4).toString('hex');

/** The folders of the trials that a crash has left. Git cannot list its worktrees while one is half made. */
export async function leftTrials(
  home: string,
  written: string,
  { machine, store }: Repository,
): Promise<string[]> {
  const parent = dirname(await machine.ownFolder());
  const names = (await Promise.all([machine.namesIn(`${store}/worktrees`), machine.namesIn(parent)])).flat();
  const left = names.filter((name) => name.startsWith(prefixOf(home, written)));
  return [...new Set(left.map((name) => `${parent}/${parse(name).name}`))];
}

/** Its git commits as the person does, with their signature. */
export async function openTrial(repository: Repository, folder: string, start: string): Promise<Git> {
  const { git, machine } = repository;
  await addWorktree(repository, folder, ['--detach'], start);
  const run = machine.runWith(machine.remote ? {} : personEnvironment());
  const author = (await git.ask('var', 'GIT_COMMITTER_IDENT')) === null ? signedAs('troupe') : [];
  return gitAt({ run }, ['-C', folder, ...author, ...options(['rerere.enabled=false'])]);
}

const SIGNERS = 'gpg\\.(.*\\.)?(program|defaultkeycommand)';

/** The person's own filter, merge driver or signing program may be a script in the repository. */
export async function requireScriptsUnchanged(git: Git, target: string, tip: string): Promise<void> {
  const words = await wordsOfSettings(git, `${DRIVERS}|${SIGNERS}`);
  if (words.length === 0) return;
  const changed = await git.list('diff', '--name-only', '--no-renames', '-z', `${target}...${tip}`, '--');
  const isNamed = (path: string): boolean =>
    words.some((word) => `/${posix.normalize(word)}/`.includes(`/${path}/`));
  const script = changed.find(isNamed);
  if (!script) return;
  throw new Refusal(
    `The work changes ${script}, which git would run outside the sandbox. Read that change, and merge the branch by hand.`,
    `这项工作改动了 ${script}，而 Git 会在沙盒之外运行它。请先查看该改动，再手动合并分支。`,
  );
}

/** Commits what `step` has brought, or gives the files that conflict. Whatever fails, the trial is left as it was. */
async function commitStep(git: Git, step: string[], message: string): Promise<string[]> {
  const { must } = git;
  try {
    await must(...step);
    await must('commit', '--quiet', '--allow-empty', '--message', message);
    return [];
  } catch (error) {
    const conflicts = await conflictsIn(git);
    await must('reset', '--quiet', '--hard');
    if (conflicts.length === 0) throw error;
    return conflicts;
  }
}

/** Always one commit, so that a task's work can be told from the others' and taken back as a whole. */
export const mergeInto = (trial: Git, tip: string, title: string): Promise<string[]> =>
  commitStep(trial, ['merge', '--quiet', '--no-ff', '--no-commit', tip], `Merge ${title}`);

export const revertIn = async (trial: Git, { base, head }: Range, title: string): Promise<string[]> =>
  commitStep(trial, ['revert', '--no-commit', await commitOf(trial, head, base)], `Revert ${title}`);
