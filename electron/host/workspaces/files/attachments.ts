// Files that the person hands to a task. They are copied, so that the task keeps them whatever becomes of the originals.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, parse } from 'node:path';
import { writeWholeSync } from '#files/write.ts';
import { readTask, updateTask } from '#host/state/board/tasks.ts';
import { recordEvent } from '#host/state/databases/board.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { ownFilesOf, taskFolder } from '#host/workspaces/layout.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { LIMITS, MEGABYTE } from '#shared/workspace.ts';

export const attachmentsOf = (home: string, task: string): string[] => taskFiles(home, 'attachments', task);

export function taskFiles(home: string, area: 'attachments' | 'briefs', task: string): string[] {
  const folder = taskFolder(home, area, task);
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

function requireAttachable(home: string, path: string): void {
  const stats = isAbsolute(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile()) {
    throw new Refusal(`${path} is not a file. Check the path.`, `${path} 不是文件。请检查路径。`);
  }
  if (ownFilesOf(home)(realpathSync(path))) {
    throw new Refusal(
      `${path} is Troupe's own, and cannot be attached.`,
      `${path} 是 Troupe 自己的文件，不能作为附件。`,
    );
  }
  if (stats.size > LIMITS.attachmentBytes) {
    const limit = LIMITS.attachmentBytes / MEGABYTE;
    throw new Refusal(
      `${basename(path)} is larger than ${limit} MB, the limit for an attachment. Have the task work in its folder instead.`,
      `${basename(path)} 超过了附件的 ${limit} MB 上限。可以改为让任务在它所在的文件夹中工作。`,
    );
  }
}

/** `notes.txt`, then `notes-2.txt`. */
export function unusedName(wanted: string, isTaken: (name: string) => boolean): string {
  const { name, ext } = parse(wanted);
  let candidate = wanted;
  for (let count = 2; isTaken(candidate); count += 1) candidate = `${name}-${count}${ext}`;
  return candidate;
}

export interface NamedContent {
  name: string;
  content: Buffer;
  mode?: number;
}

export function attachFiles(host: WorkspacesContext, task: string, paths: string[]): void {
  readTask(host.board, task);
  for (const path of paths) requireAttachable(host.home, path);
  for (const path of new Set(paths))
    attachContents(host, task, [
      { name: basename(path), content: readFileSync(path), mode: statSync(path).mode },
    ]);
}

export function attachContents(
  { home, board }: WorkspacesContext,
  task: string,
  files: NamedContent[],
  by = PERSON,
): void {
  const folder = taskFolder(home, 'attachments', task);
  for (const { name: wanted, content, mode } of files) {
    mkdirSync(folder, { recursive: true });
    const name = unusedName(wanted, (it) => existsSync(join(folder, it)));
    writeWholeSync(join(folder, name), content, { mode });
    recordEvent(board, task, 'attached', by, name);
    updateTask(board, task, {});
  }
}

export function detachFile({ home, board }: WorkspacesContext, task: string, name: string): void {
  const path = attachmentsOf(home, readTask(board, task).id).find((it) => basename(it) === name);
  if (!path)
    throw new Refusal(`Task ${task} has no attachment "${name}".`, `任务 ${task} 没有附件“${name}”。`);
  rmSync(path);
  recordEvent(board, task, 'edited', PERSON, 'attachments');
  updateTask(board, task, {});
}
