// An agent that can write above a folder can put a link in its place, and so choose what another sandbox is given.
import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { expandHome } from '#backends/local/expand-home.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { realPath } from '#host/base/files/paths.ts';
import { allTasks } from '#host/state/board/lists.ts';
import { listProjects } from '#host/state/projects/projects.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { type AgentBackend, backendOf, configuredFolder } from '#host/workspaces/targets/target.ts';
import { Refusal } from '#shared/refusal.ts';
import { isWithin } from '#shared/sandbox.ts';

/** Where each link is that `path` leads through. The path exists, so they do not go round in a circle. */
function linksOn(path: string): string[] {
  if (path === dirname(path)) return [];
  const at = join(realPath(dirname(path)), basename(path));
  const isLink = lstatSync(at, { throwIfNoEntry: false })?.isSymbolicLink();
  return [
    ...linksOn(dirname(path)),
    ...(isLink && existsSync(at) ? [at, ...linksOn(resolve(dirname(at), readlinkSync(at)))] : []),
  ];
}

/** An entry of `terminal.writable` or `terminal.readable` as an absolute path, with no link followed. */
export const listedPath = (profiles: Profiles, profile: string, path: string): string =>
  resolve(homedir(), expandHome(profiles.expand(profile, path)));

/** The entries of `terminal.writable` or `terminal.readable` as absolute paths, with no link followed. */
export const listedPaths = (profiles: Profiles, profile: string, paths: string[]): string[] =>
  paths.map((path) => listedPath(profiles, profile, path));

function foldersGivenTo(profiles: Profiles, profile: string): string[] {
  try {
    const backend = backendOf(profiles, profile) as AgentBackend;
    const own = configuredFolder(profiles, backend) ?? join(profiles.dir(profile), 'workspace');
    return [own, ...listedPaths(profiles, profile, backend.settings.writable)].map(realPath);
  } catch {
    // An agent whose settings cannot be read does not run, and must not stop the others.
    return [];
  }
}

const foldersOfAgents = ({ board, profiles }: WorkspacesContext): string[] => [
  ...profiles.names().flatMap((profile) => foldersGivenTo(profiles, profile)),
  ...listProjects(board).flatMap(({ path, writable }) => [path, ...writable]),
  ...allTasks(board).flatMap(({ workspace }) => workspace ?? []),
];

/** Refuses a path that leads out of a folder which an agent can write, through a link in that folder. */
export function requireNoPlantedLink(host: WorkspacesContext, path: string): void {
  const real = realPath(path);
  if (real === path) return;
  const links = linksOn(path);
  const folder = foldersOfAgents(host).find(
    (it) => !isWithin(it, real) && links.some((link) => isWithin(it, dirname(link))),
  );
  if (!folder) return;
  throw new Refusal(
    `${path} has become a link to ${real}, which an agent that works in ${folder} could have made. If you mean that folder, name it by its own path.`,
    `${path} 变成了指向 ${real} 的链接，而在 ${folder} 中工作的智能体有可能创建它。如果你确实要用那个文件夹，请直接填写它的路径。`,
  );
}
