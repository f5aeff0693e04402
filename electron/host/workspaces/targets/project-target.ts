import { pathWithin } from '#host/base/files/paths.ts';
import type { Project } from '#shared/project.ts';
import { type BackendTarget, filesAt } from './target.ts';

/** The target with the paths that the person has allowed for its project. */
export function inProject(target: BackendTarget, project: Project | undefined): BackendTarget {
  if (!project) return target;
  const { settings } = target;
  return {
    ...target,
    settings: {
      ...settings,
      writable: [...settings.writable, ...project.writable],
      readable: [...settings.readable, ...project.readable],
    },
  };
}

/** The target with one more folder of this computer that it can read, where it would not see it anyway. */
export function reading(target: BackendTarget, path: string): BackendTarget {
  if (filesAt(target) === 'remote' || pathWithin(target.workspace, path) !== null) return target;
  return { ...target, mounts: [...(target.mounts ?? []), { path, writable: false }] };
}
