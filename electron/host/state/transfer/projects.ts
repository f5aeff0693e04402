// The projects of an archive's board, on their way into this home.
import { hasTasks } from '#host/state/board/lists.ts';
import type { Board } from '#host/state/databases/board.ts';
import { addProposal } from '#host/state/inbox/proposals.ts';
import { findProject, listProjects, renameProject, saveProject } from '#host/state/projects/projects.ts';
import { saveSharedEntries, sharedEntries } from '#host/state/projects/shared-memory.ts';

/**
 * Gives each project of the archive the name that it will have here: that of the project with its folder, or else a
 * free one. Returns the new names by the old.
 */
export function nameProjects(staged: Board, here: Board): Map<string, string> {
  const [known, arriving] = [listProjects(here), listProjects(staged)];
  const taken = new Set([...known, ...arriving].map(({ name }) => name));
  function freeName(name: string): string {
    let number = 2;
    while (taken.has(`${name}-${number}`)) number += 1;
    taken.add(`${name}-${number}`);
    return `${name}-${number}`;
  }
  const names = new Map(
    arriving.map(({ name, path }) => [
      name,
      known.find((it) => it.path === path)?.name ?? (findProject(here, name) ? freeName(name) : name),
    ]),
  );
  // By way of names that nobody can have, since two may be swapping theirs.
  for (const from of names.keys()) renameProject(staged, from, ` ${from}`);
  for (const [from, to] of names) renameProject(staged, ` ${from}`, to);
  return names;
}

/** An archive may be somebody else's, so nothing in it widens the sandbox or merges unasked. */
export function copyProjects(staged: Board, here: Board): void {
  for (const project of listProjects(staged).filter(({ name }) => !findProject(here, name)))
    saveProject(here, { ...project, unsandboxedChecks: [], writable: [], readable: [], merge: 'ask' });
}

function newEntries(staged: Board, here: Board, project: string | null): string[] {
  const known = sharedEntries(here, project);
  return sharedEntries(staged, project).filter((entry) => !known.includes(entry));
}

/** The team's, as null, and each project's. */
const memoriesOf = (board: Board): (string | null)[] => [
  null,
  ...listProjects(board).map(({ name }) => name),
];

export const countSharedMemories = (staged: Board, here: Board): number =>
  memoriesOf(staged).flatMap((project) => newEntries(staged, here, project)).length;

/** A team that is at work here already would read it at once, so to such a team it is only proposed. */
export function copySharedMemory(staged: Board, here: Board): void {
  for (const project of memoriesOf(staged)) {
    const arriving = newEntries(staged, here, project);
    if (sharedEntries(here, project).length === 0 && !hasTasks(here))
      saveSharedEntries(here, project, arriving);
    else for (const after of arriving) addProposal(here, null, { project, before: null, after, from: null });
  }
}
