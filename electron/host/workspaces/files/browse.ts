// A task's files as the person looks through them. They are only ever read.
import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { localFiles } from '#backends/local/files.ts';
import { exactText } from '#files/text.ts';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import { branchDiffOf } from '#host/state/changes/branches.ts';
import { changesOf } from '#host/state/changes/changes.ts';
import { hasWorktree, inRepositoryOf } from '#host/workspaces/changes/branch.ts';
import { UNRECORDED_NAMES } from '#host/workspaces/changes/record.ts';
import { readVersion } from '#host/workspaces/changes/versions.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { leavesFolder, requireInside } from '#host/workspaces/folders/folder.ts';
import { walk } from '#host/workspaces/folders/local-folder.ts';
import { contentOfSide, sizesIn } from '#host/workspaces/git/diff.ts';
import { ownFilesOf, taskFolder } from '#host/workspaces/layout.ts';
import { filesAt, workspaceBackendOf } from '#host/workspaces/targets/target.ts';
import type { Language } from '#shared/desktop.ts';
import { documentKindOf } from '#shared/documents.ts';
import { Refusal } from '#shared/refusal.ts';
import { type FileArea, LIMITS, type Preview, type TaskFile, type TaskFiles } from '#shared/workspace.ts';

const MOST_FILES = 1000;
const TEXT_BYTES = 500_000;

const MEDIA_TYPES: Record<string, string | undefined> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.avif': 'image/avif',
  '.bmp': 'image/bmp',
  '.svg': 'image/svg+xml',
  '.pdf': 'application/pdf',
};

const TEXT_KINDS: Record<string, 'markdown' | 'html' | 'csv' | undefined> = {
  '.html': 'html',
  '.htm': 'html',
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.csv': 'csv',
  '.tsv': 'csv',
};

/** Null for a workspace that is on another machine or not made yet, and for a worktree that has been removed. */
export function folderOf(host: WorkspacesContext, card: TaskRow, area: FileArea): string | null {
  if (area !== 'workspace') return taskFolder(host.home, area, card.id);
  if (hasWorktree(card) && !existsSync(card.workspace)) return null;
  return filesAt(workspaceBackendOf(host, card)) === 'remote' ? null : card.workspace;
}

/** A file that the task wrote, which can be read without its workspace. */
interface Kept {
  size: number;
  read(): Promise<Buffer | 'too_large' | 'dropped' | null>;
}

/** Of a workspace that is remote or has been removed, the person sees only these: from git, or from the kept versions. */
async function keptFiles(host: WorkspacesContext, card: TaskRow): Promise<Map<string, Kept>> {
  const diff = branchDiffOf(host.board, card.id);
  if (!diff || !hasWorktree(card)) {
    return new Map(
      changesOf(host.board, card.id).flatMap(({ path, after, state, by }): [string, Kept][] =>
        state === 'applied' && by !== 'person' && after?.kind === 'file' && after.hash
          ? [[path, { size: after.size, read: () => readVersion(host.home, after) }]]
          : [],
      ),
    );
  }
  const sizes = await inRepositoryOf(host, card, ({ git }) => sizesIn(git, diff.head)).catch(() => undefined);
  return new Map(
    diff.files.flatMap(({ path, after }): [string, Kept][] => {
      const size = sizes?.get(path);
      const read: Kept['read'] = () => inRepositoryOf(host, card, ({ git }) => contentOfSide(git, after));
      return size === undefined ? [] : [[path, { size, read }]];
    }),
  );
}

export async function listFiles(host: WorkspacesContext, card: TaskRow): Promise<TaskFiles> {
  const named = new Set(runsOf(host.board, card.id).flatMap(({ artifacts }) => artifacts));
  const workspace = folderOf(host, card, 'workspace');
  const files = new Map<string, TaskFile>();
  const add = (area: FileArea, path: string, size: number): void => {
    const folder = area === 'workspace' ? workspace : folderOf(host, card, area);
    const location = folder && join(folder, path);
    files.set(`${area}/${path}`, { area, path, size, location, artifact: named.has(location ?? '') });
  };

  // First, so that in a large folder the task's own work is not what is left out.
  for (const [path, { size }] of [...(await keptFiles(host, card))].slice(0, MOST_FILES / 2)) {
    if (!workspace || existsSync(join(workspace, path))) add('workspace', path, size);
  }
  let more = false;
  for (const area of ['attachments', 'delivered', 'workspace'] as const) {
    const folder = folderOf(host, card, area);
    for await (const [path, { kind, size }] of folder ? walk(host.home, folder, UNRECORDED_NAMES) : []) {
      if ((more = files.size >= MOST_FILES)) break;
      if (kind === 'file') add(area, path, size);
    }
  }
  return { folder: workspace && existsSync(workspace) ? workspace : null, files: [...files.values()], more };
}

/** Null when it is too large. */
async function contentOf(
  host: WorkspacesContext,
  card: TaskRow,
  area: FileArea,
  path: string,
): Promise<Buffer | null> {
  const folder = folderOf(host, card, area);
  const gone = new Refusal(`Task ${card.id} has no file ${path}.`, `任务 ${card.id} 没有文件 ${path}。`);
  if (folder === null) {
    const content = await (await keptFiles(host, card)).get(path)?.read();
    if (!content || content === 'dropped') throw gone;
    return content === 'too_large' ? null : content;
  }
  const file = realPath(join(folder, requireInside(path)));
  const info = await localFiles.stat(file);
  if (info?.kind !== 'file') throw gone;
  if (pathWithin(realPath(folder), file) === null || ownFilesOf(host.home)(file)) throw leavesFolder(path);
  return info.size > LIMITS.fileBytes ? null : localFiles.read(file, LIMITS.fileBytes);
}

export async function previewOf(
  host: WorkspacesContext,
  card: TaskRow,
  area: FileArea,
  path: string,
  language?: Language,
): Promise<Preview> {
  const content = await contentOf(host, card, area, path);
  if (!content) return { kind: 'too_large' };
  const extension = extname(path).toLowerCase();
  const mediaType = MEDIA_TYPES[extension];
  if (mediaType) {
    return { kind: extension === '.pdf' ? 'pdf' : 'image', mediaType, data: content.toString('base64') };
  }
  if (documentKindOf(path)) {
    const { withConverter } = await import('#files/documents/converter.ts');
    return withConverter({ workerEntry: host.workers.entry }, (convert) =>
      convert('preview', path, content, language),
    );
  }
  // A page often holds its pictures.
  const most = TEXT_KINDS[extension] === 'html' ? LIMITS.fileBytes : TEXT_BYTES;
  const cut = content.length > most;
  const decoded = exactText(content.subarray(0, most), { isCut: cut });
  return decoded ? { kind: TEXT_KINDS[extension] ?? 'text', text: decoded.text, cut } : { kind: 'binary' };
}
