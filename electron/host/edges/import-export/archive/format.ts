// An archive is a gzipped tar: troupe.json, a folder agents/NAME for each agent, and a team's board as a home has it.
import { z } from 'zod';
import { FILES } from '#host/agents/profiles/layout.ts';
import { MEMORY_FILES } from '#host/capabilities/memory/file.ts';
import { TASK_AREAS } from '#host/workspaces/layout.ts';
import { isProfileName } from '#shared/profile.ts';

export const MANIFEST = 'troupe.json';
export const HISTORY = 'state.db';

export const BOARD = 'kanban.db';

export const MAX_GIB = 2;
export const MAX_FILES = 50_000;

export const isOverLimit = (files: number, bytes: number): boolean =>
  files > MAX_FILES || bytes > MAX_GIB * 1024 ** 3;

const schedule = z.object({
  name: z.string(),
  schedule: z.string(),
  timezone: z.string(),
  prompt: z.string(),
  ifMissed: z.enum(['run', 'skip']),
  session: z.string().nullable(),
  project: z.string().nullable().default(null),
  condition: z.string().nullable().default(null),
  workspace: z.string().nullable().default(null),
  checks: z.array(z.string()).default([]),
  reviewer: z.string().nullable().default(null),
  maxTokens: z.int().positive().nullable().default(null),
  maxCost: z.number().positive().nullable().default(null),
});

export const FORMAT = 1;

export const manifest = z.object({
  format: z.literal(FORMAT),
  agents: z
    .array(
      z.object({
        name: z.string().refine(isProfileName),
        schedules: z.array(schedule),
        /** The names of the secrets that were left out. */
        withheld: z.array(z.string()).default([]),
      }),
    )
    .min(1)
    .refine((agents) => new Set(agents.map(({ name }) => name)).size === agents.length),
});

export type Manifest = z.output<typeof manifest>;

const OWN_FILES = new Set([...Object.values(FILES), ...MEMORY_FILES, HISTORY]);

/** Whether an archive may hold a file at this path. Windows would read `\` and `:` as leading elsewhere. */
export function isArchivePath(path: string): boolean {
  if (path === MANIFEST || path === BOARD) return true;
  const [top, name = '', ...inner] = path.split('/');
  if (top === 'kanban' && TASK_AREAS.some((area) => area === name))
    return inner.length > 1 && inner.every((part) => /^(?![. ]+$)[^\\:]+$/.test(part));
  if (top !== 'agents' || !isProfileName(name)) return false;
  const isSkillFile =
    inner.length > 1 && inner[0] === 'skills' && inner.every((part) => /^[^.\\:][^\\:]*$/.test(part));
  return isSkillFile || OWN_FILES.has(inner.join('/'));
}
