// Adding skills from a folder or a git repository. Files are only copied: nothing of a skill runs here.
import { execFile } from 'node:child_process';
import { cpSync, lstatSync, mkdirSync, mkdtempSync, renameSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { baseEnvironment } from '#backends/local/environment.ts';
import { expandHome } from '#backends/local/expand-home.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { withStaging } from '#host/agents/profiles/staging.ts';
import { phraseOf, Refusal, refusalOf } from '#shared/refusal.ts';
import { type AddedSkills, SKILL_FILE } from '#shared/skill.ts';
import { freeFolder } from './edit.ts';
import { filesToCopy, pathIn, skillFolders } from './folder.ts';
import { moveToTrash } from './journal.ts';
import { listSkills, readSkill, skillsDir } from './library.ts';

const CLONE_TIMEOUT_MS = 120_000;

const GIT_URL = /^(?:(?:https?|ssh|git|file):\/\/|\w[\w.-]*@[\w.-]+:)\S+$/;

/** The address of a folder as GitHub and GitLab show it in the browser. */
const TREE_URL = /^(https?:\/\/.+?)(?:\/-)?\/tree\/([^/]+)\/?([^?#]*)/;

/** Returns the folder that the URL names. */
async function clone(url: string, scratch: string): Promise<string> {
  const [, repository = url, branch, inner] = TREE_URL.exec(url) ?? [];
  // A skill at the top of a repository may rely on this folder for its name.
  const folder = join(scratch, 'clone', basename(repository, '.git').replaceAll(/[^\w-]/g, '-'));
  const branchOption = branch ? [`--branch=${decodeURIComponent(branch)}`] : [];
  await promisify(execFile)(
    'git',
    ['clone', '--quiet', '--depth=1', ...branchOption, '--', repository, folder],
    {
      env: { ...baseEnvironment(), SSH_AUTH_SOCK: process.env.SSH_AUTH_SOCK, GIT_TERMINAL_PROMPT: '0' },
      timeout: CLONE_TIMEOUT_MS,
    },
  ).catch(({ stderr, code }: { stderr?: string; code?: unknown }) => {
    if (code === 'ENOENT') {
      throw new Refusal(
        'git is not installed. Install it, or download the skill and add its folder.',
        '未安装 git。请先安装，或下载该技能后添加它的文件夹。',
      );
    }
    const said = stderr?.trim().split('\n')[0];
    throw new Refusal(
      `git could not fetch the repository (${said || 'no answer within two minutes'}).`,
      `git 无法获取该仓库（${said || '两分钟内没有响应'}）。`,
    );
  });
  return inner ? pathIn(folder, decodeURIComponent(inner)) : folder;
}

const isWorthEntering = (path: string): boolean =>
  !['.git', 'node_modules'].includes(basename(path)) && lstatSync(path).isDirectory();

async function foldersIn(source: string, scratch: string): Promise<string[]> {
  const root = GIT_URL.test(source) ? await clone(source, scratch) : expandHome(source);
  if (!isAbsolute(root) || !statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal(
      `${source} is neither a folder nor a git URL. Give a folder's full path, or an address that git can clone.`,
      `${source} 既不是文件夹，也不是 git 地址。请提供文件夹的完整路径，或 git 能克隆的地址。`,
    );
  }
  const folders = skillFolders(root, isWorthEntering).filter((folder) =>
    lstatSync(join(folder, SKILL_FILE)).isFile(),
  );
  if (folders.length > 0) return folders;
  throw new Refusal(`There is no ${SKILL_FILE} in ${source}.`, `${source} 中没有 ${SKILL_FILE}。`);
}

/** The copy is made aside and moved into place, so a skill is whole or not there. */
function install(
  profiles: Profiles,
  profile: string,
  folder: string,
  scratch: string,
  replace: boolean,
): void {
  const { name, problem } = readSkill(folder);
  if (problem) throw refusalOf(problem);
  const old = listSkills(profiles, profile).find((skill) => skill.name === name)?.path;
  if (old && !replace) throw new Refusal('The agent has a skill of that name.', '该智能体已有同名技能。');
  const target = old ?? freeFolder(profiles, profile, name);
  const copy = mkdtempSync(join(scratch, 'copy-'));
  for (const file of filesToCopy(folder)) cpSync(join(folder, file), join(copy, file));
  if (old) moveToTrash(profiles, old);
  mkdirSync(skillsDir(profiles, profile), { recursive: true });
  renameSync(copy, target);
}

export async function addSkills(
  profiles: Profiles,
  profile: string,
  source: string,
  replace: boolean,
): Promise<AddedSkills> {
  profiles.require(profile);
  const report: AddedSkills = { added: [], skipped: [] };
  await withStaging(profiles.home, async (scratch) => {
    for (const folder of await foldersIn(source, scratch)) {
      const { name } = readSkill(folder);
      try {
        install(profiles, profile, folder, scratch, replace);
        report.added.push(name);
      } catch (error) {
        report.skipped.push({ name, reason: phraseOf(error) });
      }
    }
  });
  profiles.changed();
  return report;
}
