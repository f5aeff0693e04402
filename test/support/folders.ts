// Folders and git repositories for tasks to work in.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { temporaryFolder } from './cli.ts';
import { calls, inTurn, shell } from './team.ts';

export function folderWith(files: Record<string, string | Buffer>, folder = temporaryFolder()): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** The text of every file outside `.git`, by path. */
export const textsIn = (folder: string): Record<string, string> =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
      .filter((path) => path.split('/')[0] !== '.git')
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );

export function repositoryWith(files: Record<string, string>, folder?: string) {
  const path = folderWith(files, folder);
  const git = (...args: string[]): string =>
    execFileSync('git', ['-C', path, '-c', 'user.name=Me', '-c', 'user.email=me@example.com', ...args], {
      encoding: 'utf8',
    }).trim();
  const commit = (more: Record<string, string> = {}): void => {
    folderWith(more, path);
    git('add', '--all');
    git('commit', '--quiet', '--message', 'By the person');
  };
  git('init', '--quiet', '--initial-branch', 'main');
  commit();
  return { path, git, commit };
}

/** A task's body that `asTold` carries out. */
export const told = (command: string, ...artifacts: string[]) => ({
  body: `DO ${JSON.stringify([command, ...artifacts])}`,
});

const orders = (brief: string): string[] => JSON.parse(/^DO (.*)$/m.exec(brief)![1]!);

/** Runs the command in its brief, then finishes with that command's output as its summary. */
export const asTold: Script = inTurn(
  ({ messages }) => shell(orders(messages[0]!.text)[0]!),
  ({ messages }) =>
    calls('kanban_complete', { summary: messages[2]!.text, artifacts: orders(messages[0]!.text).slice(1) }),
);

/** The text of each version in a home's store, sorted. */
export const versionsIn = (home: string): string[] =>
  Object.values(textsIn(join(home, 'kanban', 'versions'))).sort();
