import { z } from 'zod';
import { MERGE_MODES, type ProjectProposal, type ProjectView } from '../project.ts';
import { act, read, write } from './method.ts';
import { checkCommands } from './workspaces.ts';

const project = z.string();
/** An absolute path on this computer. */
const path = z.string().trim().min(1).max(4096);
const command = z.string().trim().min(1).max(10_000).nullable();

const settings = z
  .object({
    name: z.string().trim().min(1).max(100),
    setup: command,
    checks: checkCommands,
    /** They need not be repeated in `checks`. */
    unsandboxedChecks: checkCommands,
    copy: z.array(z.string().trim().min(1).max(1000)).max(100),
    dev: command,
    reviewer: z.string().nullable(),
    branch: z.string().trim().min(1).max(250).nullable(),
    merge: z.enum(MERGE_MODES),
    writable: z.array(path).max(100),
    readable: z.array(path).max(100),
  })
  .partial().shape;

export const projectApi = {
  'project.list': read({}).returns<ProjectView[]>(),
  'project.show': read({ project }).returns<ProjectView>(),
  /** Changes nothing, but is no `read`, since those are open to an agent's shell and this one looks in any folder. */
  'project.propose': act({ path }).returns<ProjectProposal>(),
  /** It has only what is given. The name defaults to the folder's. */
  'project.add': write({ path, ...settings }).returns<ProjectView>(),
  /** Its open tasks get the new checks. When its folder is gone, they follow it to the new `path`. */
  'project.edit': write({ project, path: path.optional(), ...settings }).returns<ProjectView>(),
  /** Only one with no open task and no schedule. Its folder, branches and finished tasks stay. */
  'project.remove': write({ project }).returns<ProjectView>(),
};
