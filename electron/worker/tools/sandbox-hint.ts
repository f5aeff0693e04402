// Programs report the sandbox's walls as ordinary errors. This tells the model which path it was, and how to ask.
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { expandHome } from '#backends/local/expand-home.ts';
import { realPath } from '#backends/local/real-path.ts';
import { isShadowed } from '#backends/sandbox/own-temp.ts';
import { inForce, isPrivate, type PathNeed, permits, type SandboxPolicy } from '#shared/sandbox.ts';
import type { ToolResult } from '#shared/session.ts';

const CANNOT_WRITE =
  /read-only file ?system|EROFS|resource busy|EBUSY|not permitted|EPERM|只读文件系统|资源忙|不允许的操作/i;
const CANNOT_READ =
  /permission denied|EACCES|no such file|ENOENT|not found|there is no|not exist|权限不够|没有那个文件/i;
const NO_NETWORK =
  /ENOTFOUND|EAI_AGAIN|ENETUNREACH|could not resolve|failure in name resolution|network is unreachable/i;
const NO_TOKEN =
  /\bE40[13]\b|ENEEDAUTH|\b40[13]\b.{0,20}(unauthorized|forbidden)|(unauthorized|forbidden).{0,20}\b40[13]\b/i;
const NO_RIGHTS =
  /\(publickey|could not read username|host key verification failed|docker daemon|docker\.sock|no new privileges|gh auth login|unable to locate credentials/i;

/** Between colons or in quotes, where it may hold spaces, or else a word with a slash in it or a dot before it. */
const PATH =
  /(?<=: |cannot create )\/[^:'"\n]{1,500}(?=: )|(?<=['"‘`])[^'"‘’`\n]{1,500}(?=['"’`])|(?<![^\s(=])(?:[~.\w-]*\/|\.)[^\s'"‘’`:,;()]+/g;

const MOST_NAMED = 5;
const MOST_LINES = 50;

const RENEWED =
  'The sandbox is made anew, which ends its processes, when the person changes a file that it guards, such as their ~/.npmrc.';

const ASK = 'If you need it, call terminal with unsandboxed: true and a reason, which asks the person.';

function refusedIn(line: string, policy: SandboxPolicy, cwd: string): PathNeed[] {
  return (line.match(PATH) ?? []).flatMap((written): PathNeed[] => {
    const path = realPath(resolve(cwd, expandHome(written)));
    const isWrite = CANNOT_WRITE.test(line);
    // The sandbox has its own.
    if (/^\/(proc|dev)\//.test(path)) return [];
    if (isPrivate(policy, path))
      return isShadowed(policy, path) ? [{ path, access: existsSync(path) ? 'read' : 'write' }] : [];
    if (!permits(policy, { path, access: 'read' }) && !isWrite)
      return existsSync(path) || /denied|EACCES/i.test(line) ? [{ path, access: 'read' }] : [];
    // The line often begins with the program that complains.
    const isSpeaker = line.startsWith(`${written}:`) && (line.match(PATH) ?? []).length > 1;
    return isWrite && !isSpeaker && !permits(policy, { path, access: 'write' })
      ? [{ path, access: 'write' }]
      : [];
  });
}

/** `cwd` is where the call's relative paths start. */
export function withSandboxHint(result: ToolResult, policy: SandboxPolicy, cwd: string): ToolResult {
  if (!result.isError && result.display?.kind !== 'command') return result;
  const { text } = result;
  if (text.includes('The shell was killed')) return { ...result, text: `${text}\n[${RENEWED}]` };
  const complaints = text
    .split('\n')
    .filter((line) => line.length < 2000 && (CANNOT_WRITE.test(line) || CANNOT_READ.test(line)));
  const needs = complaints.slice(-MOST_LINES).flatMap((line) => refusedIn(line, policy, cwd));
  if (result.isError && NO_TOKEN.test(text)) {
    const stripped = inForce(policy.rules).filter(
      ({ source, access, path }) => source && access === 'read' && !/git/.test(basename(path)),
    );
    needs.push(...stripped.map(({ path }): PathNeed => ({ path, access: 'read' })));
  }
  const refused = [...new Map(needs.map((need) => [need.path, need])).values()].slice(0, MOST_NAMED);

  const walls = [...Map.groupBy(refused, ({ access }) => access)].map(
    ([access, all]) => `does not let you ${access} ${all.map(({ path }) => path).join(' or ')}`,
  );
  if (result.isError && !policy.network && NO_NETWORK.test(text)) walls.push('has no network');
  if (result.isError && NO_RIGHTS.test(text))
    walls.push('hides the person’s credentials and Docker, and has no sudo');
  if (walls.length === 0) return result;
  return {
    ...result,
    text: `${text}\n[The sandbox ${walls.join(', and ')}. ${ASK}]`,
    ...(refused.length > 0 && { refused }),
  };
}
