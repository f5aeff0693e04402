// Moving in from Hermes Agent, and moving agents between homes as an archive.
import { z } from 'zod';
import type { Limit } from '../budget.ts';
import type { Counts } from '../export-parts.ts';
import type { Phrase } from '../refusal.ts';
import { read, write } from './method.ts';

/** Things that stay behind for one reason. */
export interface LeftOut {
  /** Null for what the whole team shares. */
  agent: string | null;
  names: string[];
  reason: Phrase;
}

/** A secret that these agents need, and that their archive does not hold. */
export interface MissingKey {
  key: string;
  /** Where it is sent, if it is a model's. */
  server: string | null;
  agents: string[];
}

/** What an import adds, or would add. What is here already is not in it. */
export interface ImportReport {
  source: string;
  /** `name` differs from `from` when that name cannot be used here. */
  agents: { name: string; from: string; counts: Counts }[];
  boards: { slug: string; name: string; counts: Counts }[];
  /** The names of the projects that an archive adds. */
  projects?: string[];
  /** How many entries an archive adds, or proposes, to the team's memory and the projects' notes. */
  sharedMemories?: number;
  /** How many of the tasks wait to be started. */
  paused: number;
  leftOut: LeftOut[];
  missingKeys?: MissingKey[];
  /** The daily cap that a new team was given, as it brought none. Not in a preview. */
  dailyCap?: Limit[];
}

export interface ExportReport {
  file: string;
  agents: string[];
  tasks: number;
  leftOut: LeftOut[];
}

const path = z.string().trim().min(1);
const hermes = { folder: path.optional() };
const archive = { file: path, name: z.string().optional() };

export const importExportApi = {
  /** Hermes' home on this computer, if it has one. */
  'hermes.find': read({}).returns<string | null>(),
  'hermes.preview': read(hermes).returns<ImportReport>(),
  'hermes.import': write(hermes).returns<ImportReport>(),
  /** Unblocks every task that an import paused, and returns their ids. */
  'hermes.startTasks': write({}).returns<string[]>(),

  /** Without `profile`, the whole team. */
  'archive.export': write({
    profile: z.string().optional(),
    file: path,
    secrets: z.boolean().default(false),
    history: z.boolean().default(true),
    /** The team's, and only with `history`, as a task goes on in its conversation. */
    board: z.boolean().default(true),
    replace: z.boolean().default(false),
  }).returns<ExportReport>(),
  'archive.preview': read(archive).returns<ImportReport>(),
  'archive.import': write(archive).returns<ImportReport>(),
};
