// A task's workspace and attachments. Folders inside the Hermes home are copied; any other is used where it is.
import { existsSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import type { Workspace } from '#host/state/board/tasks.ts';
import { unusedName } from '#host/workspaces/files/attachments.ts';
import { taskFolder } from '#host/workspaces/layout.ts';
import { copyWhole } from './files.ts';
import { isFolder } from './home.ts';
import { count, type Share } from './plan.ts';
import { WHY } from './reasons.ts';
import { type Row, textOf } from './snapshot.ts';
import type { HermesTask } from './task.ts';

/** `area` is the board's folder. It is looked in first, as a home that has been moved stores paths that are stale. */
export function planWorkspace(share: Share, area: string, { id, row }: HermesTask): Workspace {
  const { plan } = share;
  const stored = textOf(row.workspace_path);
  const own = join(area, 'workspaces', id);
  const inner = isAbsolute(stored) ? pathWithin(plan.root, realPath(stored)) : null;
  const isScratch = (row.workspace_kind ?? 'scratch') === 'scratch';
  const fixed = { workspaceFixed: 1, repository: null } as const;
  if (!isScratch && inner === null && isAbsolute(stored) && !isFolder(own)) {
    return { ...fixed, workspaceKind: 'dir', workspace: realPath(stored) };
  }
  const source = [own, ...(inner ? [stored] : [])].find(isFolder);
  if (!source) {
    if (stored && row.status !== 'done' && row.status !== 'archived') share.leave(stored, WHY.gone);
    return { ...fixed, workspaceKind: 'scratch', workspace: null };
  }
  const workspace = taskFolder(plan.host.home, 'workspaces', id);
  count(share, 'workspaces');
  plan.steps.push(() => copyWhole(share, source, workspace));
  return { ...fixed, workspaceKind: 'scratch', workspace };
}

export function planAttachments(share: Share, area: string, id: string, attachments: Row[]): void {
  const { plan } = share;
  const names = new Set<string>();
  for (const attachment of attachments) {
    const stored = textOf(attachment.stored_path);
    const source = [join(area, 'attachments', id, basename(stored)), stored].find(
      (path) => existsSync(path) && !isFolder(path) && pathWithin(plan.root, realPath(path)) !== null,
    );
    const wanted = basename(textOf(attachment.filename) || stored).replace(/^\.*$/, 'attachment');
    if (!source) {
      share.leave(`${id}: ${wanted}`, WHY.gone);
      continue;
    }
    const name = unusedName(wanted, (it) => names.has(it));
    names.add(name);
    count(share, 'attachments');
    plan.steps.push(() =>
      copyWhole(share, source, join(taskFolder(plan.host.home, 'attachments', id), name)),
    );
  }
}
