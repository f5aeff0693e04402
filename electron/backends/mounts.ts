import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { BackendSpec, Mount } from '#shared/backend.ts';

/** The HOME of an agent's lasting containers. */
export const lastingHome = ({ owner }: BackendSpec): string => join(owner.folder, 'home');

/** Each folder once, and after the folder that holds it. */
export function containerMounts(spec: BackendSpec): Mount[] {
  const mounts = [...spec.mounts];
  if (spec.settings.container_persistent) {
    mkdirSync(lastingHome(spec), { recursive: true });
    mounts.push({ path: lastingHome(spec), writable: true });
  }
  return [...new Set(mounts.map(({ path }) => path))]
    .filter(existsSync)
    .sort()
    .map((path) => ({ path, writable: mounts.some((mount) => mount.path === path && mount.writable) }));
}
