// The files that an agent says it delivers are looked for, and brought within the person's reach.
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import type { Backend, FileInfo } from '#backends/backend.ts';
import { backendKind } from '#shared/backends.ts';
import { LIMITS } from '#shared/workspace.ts';
import type { Host } from '../host.ts';
import type { Run } from '../runs/run.ts';
import { readValue } from '../sessions/sessions.ts';
import { unusedName } from '../workspaces/attachments.ts';
import { pathWithin, taskFolder } from '../workspaces/layout.ts';
import type { Stay } from '../workspaces/stay.ts';

export interface Artifact {
  /** Absolute on the backend once it is found, and until then as the agent wrote it. */
  path: string;
  info: FileInfo | null;
}

/** A relative path may be meant from the shell's directory or from the workspace. */
export async function findArtifact(
  { conversation, owner }: Run,
  backend: Backend,
  claimed: string,
): Promise<Artifact> {
  const folders = [readValue(conversation, 'shell')?.cwd ?? owner.workspace, owner.workspace];
  const isWhole = isAbsolute(claimed) || claimed.startsWith('~/');
  for (const candidate of isWhole ? [claimed] : folders.map((folder) => `${folder}/${claimed}`)) {
    const path = await backend.resolve(candidate);
    const info = claimed.trim() ? await backend.files.stat(path) : null;
    if (info && info.kind !== 'special') return { path, info };
  }
  return { path: claimed, info: null };
}

/** Returns their paths on this machine. One that would go with its container or stay afar is copied here. */
export async function keepArtifacts(
  { home }: Host,
  { run, task, stay }: { run: Run; task: string; stay: Stay },
  backend: Backend,
  artifacts: Artifact[],
): Promise<string[]> {
  const { files } = backendKind(run.site.settings.backend);
  const reachable = files === 'mounted' ? [{ here: stay.workspace, there: stay.workspace }] : stay.copies;
  const folder = taskFolder(home, 'delivered', task);
  const kept: string[] = [];
  for (const { path, info } of new Map(artifacts.map((it) => [it.path, it])).values()) {
    const copy = reachable.find(({ there }) => pathWithin(there, path) !== null);
    if (copy) kept.push(join(copy.here, pathWithin(copy.there, path) as string));
    else if (files === 'here' || info?.kind !== 'file' || info.size > LIMITS.carriedBytes) kept.push(path);
    else {
      const target = join(
        folder,
        unusedName(basename(path), (name) => kept.includes(join(folder, name))),
      );
      await mkdir(folder, { recursive: true });
      await writeFile(target, await backend.files.read(path, LIMITS.carriedBytes));
      kept.push(target);
    }
  }
  return kept;
}
