// What Troupe makes of a folder before the person adds it as a project. It only reads, and runs none of the commands.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { expandHome } from '#backends/local/expand-home.ts';
import { isClutter, pathWithin, realPath } from '#host/base/files/paths.ts';
import { runLocally } from '#host/workspaces/folders/machine.ts';
import { ENV_FILE, INCLUDE_FILE } from '#host/workspaces/git/copy-ignored.ts';
import { type Git, gitAt } from '#host/workspaces/git/git.ts';
import { isHiddenFromAgents } from '#host/workspaces/sandbox/policy.ts';
import type { Project, ProjectProposal } from '#shared/project.ts';
import { Refusal } from '#shared/refusal.ts';
import { asWord } from '#shared/text.ts';
import { type Commands, commandsFor, together } from './toolchains.ts';

const MOST_SUGGESTED = 20;

export const gitOf = (home: string, path: string): Git => gitAt({ run: runLocally(home) }, ['-C', path]);

export const notAbsolute = (written: string): Refusal =>
  new Refusal(
    `"${written}" is not an absolute path. Begin it with / or ~.`,
    `“${written}”不是绝对路径。请以 / 或 ~ 开头。`,
  );

export function absolutePathOf(written: string): string {
  if (!isAbsolute(expandHome(written))) throw notAbsolute(written);
  return resolve(expandHome(written));
}

/** Agents work in a project without asking, so it cannot be the whole home folder, or one that is kept from them. */
function requireSuitable(home: string, path: string): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new Refusal(`${path} is not a folder. Check the path.`, `${path} 不是文件夹。请检查路径。`);
  if (pathWithin(path, realPath(homedir())) !== null) {
    throw new Refusal(
      `${path} holds all of your files, and agents may work anywhere in a project. Choose a folder inside it.`,
      `${path} 包含你的全部文件，而智能体可以在项目中的任何位置工作。请选择其中的一个文件夹。`,
    );
  }
  if (pathWithin(realPath(home), path) !== null || isHiddenFromAgents(home, path)) {
    throw new Refusal(
      `${path} holds credentials or Troupe's own files, so it cannot be a project.`,
      `${path} 中存有凭据或 Troupe 自身的文件，不能作为项目。`,
    );
  }
}

/** A folder counts as a repository's only when its last commit has it, since a worktree would lack it otherwise. */
export async function locateProject(
  home: string,
  written: string,
): Promise<Pick<Project, 'path' | 'repository'>> {
  const path = realPath(absolutePathOf(written));
  requireSuitable(home, path);
  const facts = await gitOf(home, path).ask('rev-parse', '--show-toplevel', '--verify', 'HEAD:./');
  return { path, repository: facts && resolve(facts.slice(0, facts.lastIndexOf('\n'))) };
}

const foldersAbove = (path: string, root: string | null): string[] =>
  root === null || !pathWithin(root, path) ? [] : [dirname(path), ...foldersAbove(dirname(path), root)];

const isEmpty = ({ setup, checks, dev }: Commands): boolean => !setup && !dev && checks.length === 0;

/** For a folder that only holds its parts, such as `backend/` and `frontend/`. */
function commandsOfParts(path: string): Commands {
  const parts = readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !isClutter(entry.name))
    .filter(({ name }) => !/^(vendor|examples?|docs?|third_party)$/.test(name))
    .map(({ name }): Commands => {
      const { setup, checks, dev } = commandsFor(join(path, name));
      const there = (command: string): string => `cd ${asWord(name)} && ${command}`;
      return { setup: setup && `(${there(setup)})`, checks: checks.map(there), dev: dev && there(dev) };
    });
  return together(parts);
}

/** The ignored `.env` files that `.worktreeinclude` does not name, as paths from the project's folder. */
async function envFilesOf({ ask }: Git, includeFile: string | undefined): Promise<string[]> {
  const list = async (...how: string[]): Promise<string[]> =>
    (await ask('ls-files', '-z', '--others', '--ignored', ...how))?.split('\0') ?? [];
  // An ignored folder is one entry, so nothing in node_modules is looked at.
  const found = (await list('--exclude-standard', '--directory')).filter((path) => ENV_FILE.test(path));
  const files = found.slice(0, MOST_SUGGESTED);
  if (!includeFile || files.length === 0) return files;
  const included = await list(`--exclude-from=${includeFile}`, '--', ...files);
  return files.filter((file) => !included.includes(file));
}

export async function proposeProject(home: string, written: string): Promise<ProjectProposal> {
  const { path, repository } = await locateProject(home, written);
  const own = commandsFor(path, foldersAbove(path, repository));
  const { setup = null, checks, dev = null } = isEmpty(own) ? commandsOfParts(path) : own;
  const includeFile = [join(repository ?? path, INCLUDE_FILE)].find((file) => repository && existsSync(file));
  return {
    name: basename(path),
    path,
    repository,
    // A set-up is for a new worktree, and a plain folder has none.
    setup: repository && setup,
    checks: checks.slice(0, MOST_SUGGESTED),
    copy: repository ? await envFilesOf(gitOf(home, path), includeFile) : [],
    dev,
    hasIncludeFile: includeFile !== undefined,
  };
}
