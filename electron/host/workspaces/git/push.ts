// Pushes a task's branch with the person's credentials. No hook runs, and no setting that an agent may have written.
import { resolve } from 'node:path';
import { Refusal } from '#shared/refusal.ts';
import { type Site, siteOf } from './forge.ts';
import { isAncestor } from './merged.ts';
import { mayBeAgents } from './origin.ts';
import type { Repository } from './worktree.ts';

export interface Remote {
  name: string;
  site: Site | undefined;
}

/** The remote that `into` follows, else `origin`, else the only one. */
export async function remoteFor({ git, path, machine }: Repository, into: string): Promise<Remote> {
  const names = (await git.must('remote')).split('\n').filter(Boolean);
  const followed = await git.ask('config', `branch.${into}.remote`);
  const name = [followed, 'origin', names.length === 1 && names[0]].find((it) => it && names.includes(it));
  if (!name) {
    throw new Refusal(
      `${path} has no remote to push to. Add one named origin: git remote add origin ADDRESS`,
      `${path} 没有可推送的远程仓库。请添加一个名为 origin 的：git remote add origin 地址`,
    );
  }
  const address = await git.must('remote', 'get-url', '--push', '--', name);
  const site = siteOf(address);
  // A push to a folder runs that repository's hooks.
  if (!site && machine.home && mayBeAgents(machine.home, resolve(path, address.replace(/^file:\/\//, '')))) {
    throw new Refusal(
      `The remote ${name} is a folder that an agent may have written, ${address}, and a push would run its hooks outside the sandbox. Use another remote.`,
      `远程仓库 ${name} 是智能体可能写入过的文件夹 ${address}，推送会在沙盒之外运行其中的钩子。请改用其他远程仓库。`,
    );
  }
  // The address as it is written still names the site when pushes are sent to a mirror.
  return { name, site: site ?? siteOf((await git.ask('config', `remote.${name}.url`)) ?? '') };
}

/** Every line that the push would publish, also those that a later commit took out again. */
export async function unpublishedLines({ git }: Repository, remote: Remote, head: string): Promise<string> {
  const asText = ['--patch', '--cc', '--text', '--unified=0', '--no-ext-diff', '--no-textconv', '--no-color'];
  const withMessages = ['--no-show-signature', '--format=%w(0,1,1)%B'];
  const log = await git.must(
    'log',
    ...asText,
    ...withMessages,
    head,
    '--not',
    `--remotes=${remote.name}`,
    '--',
  );
  return log.replaceAll(/^[-@].*/gm, '');
}

/** A branch that was rewritten replaces `pushedBefore`, and never what somebody else has pushed. */
export async function pushBranch(
  { git }: Repository,
  remote: Remote,
  { branch, head, pushedBefore }: { branch: string; head: string; pushedBefore?: string },
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const push = (...flags: string[]): Promise<string> =>
    git.must(
      'push',
      '--no-follow-tags',
      '--recurse-submodules=no',
      ...flags,
      '--',
      remote.name,
      `${head}:${ref}`,
    );
  await push().catch(async (error: unknown) => {
    if (!pushedBefore || (await isAncestor(git, pushedBefore, head))) throw error;
    await push(`--force-with-lease=${ref}:${pushedBefore}`);
  });
}
