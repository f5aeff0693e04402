// What an agent is told of a task's files.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PERSON } from '#shared/profile.ts';
import { listOf, paragraphs } from '#shared/text.ts';
import type { Board } from '../board/board.ts';
import type { Card } from '../board/cards.ts';
import { changedFiles } from '../changes/changes.ts';
import { checksOf } from '../checks/checks.ts';
import { isClutter } from '../clutter.ts';
import type { Host } from '../host.ts';
import { attachmentsOf } from '../workspaces/attachments.ts';
import type { Stay } from '../workspaces/stay.ts';
import { branchOf } from '../workspaces/worktree.ts';

const MOST_FILES = 100;

/** Shallowest first. */
function filesIn(workspace: string): string[] {
  const files: string[] = [];
  const folders = existsSync(workspace) ? [workspace] : [];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (isClutter(entry.name)) continue;
      (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
      if (files.length === MOST_FILES) return files;
    }
  }
  return files;
}

/** The paths of a task's own files, few enough for a brief: all of a scratch workspace, and elsewhere those it changed. */
export function filesLeftBy(board: Board, { id, workspace, workspaceKind }: Card): string[] {
  if (workspace === null) return [];
  if (workspaceKind === 'scratch') return filesIn(workspace);
  return changedFiles(board, id)
    .filter(({ state }) => state !== 'undone')
    .slice(0, MOST_FILES)
    .map(({ path, kind }) => `${join(workspace, path)}${kind === 'deleted' ? ' (deleted)' : ''}`);
}

export function describeSetting({ board, home }: Host, card: Card): string {
  const checks = checksOf(board, card.id).map(({ command, author }) =>
    author === PERSON ? command : `${command} (from ${author})`,
  );
  return paragraphs(
    card.repository &&
      `The workspace is a git worktree of ${card.repository}, on the branch ${branchOf(card.id)}. What is in it when you finish is committed for you.`,
    listOf('Attachments', attachmentsOf(home, card.id)),
    listOf('These checks are run in the workspace when you finish, and must pass', checks),
  );
}

/** A far agent knows this machine's folders by the paths of their copies. */
export const asSeenFrom = (stay: Stay | undefined, text: string): string =>
  (stay?.copies ?? []).reduce((result, { here, there }) => result.replaceAll(here, () => there), text);
