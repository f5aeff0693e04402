import type { ProjectView } from '#shared/project.ts';
import { useHostQuery } from '../host.ts';

/** Empty while they load. */
export const useProjects = (): ProjectView[] =>
  useHostQuery('project.list', {}, ['projects.changed']).data ?? [];
