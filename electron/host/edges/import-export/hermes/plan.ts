// An import is planned whole, and the preview is that plan. Each step either is repeatable or records that it was done.
import { join } from 'node:path';
import { z } from 'zod';
import { readState, writeState } from '#host/base/files/text-file.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import type { Counts, ExportPart } from '#shared/export-parts.ts';
import type { Leave } from '../left-out.ts';
import type { Snapshot } from './snapshot.ts';

type Step = () => void | Promise<void>;

export interface Plan {
  host: EdgesContext;
  root: string;
  scratch: string;
  steps: Step[];
  /** Those that need the tasks to be here. */
  lastSteps: Step[];
  /** The name here of each profile of Hermes. */
  names: Map<string, string>;
  /** Each task's conversations, for its runs. */
  taskSessions: Map<string, { id: string; profile: string; startedAt: number }[]>;
  /** For those conversations. Complete once the boards are planned. */
  taskTitles: Map<string, string>;
  /** Closed when the import ends. */
  open(file: string): Promise<Snapshot>;
}

/** One agent's or one board's share of the plan. */
export interface Share {
  plan: Plan;
  counts: Counts;
  leave: Leave;
}

export interface AgentShare extends Share {
  /** Its name and folder in Hermes. */
  from: string;
  dir: string;
  name: string;
  /** The keys of what earlier imports brought. */
  taken: Set<string>;
}

export function count({ counts }: Share, part: ExportPart, more = 1): void {
  if (more > 0) counts[part] = (counts[part] ?? 0) + more;
}

/** In the agent's own folder, so that it follows a rename, and what the person has deleted does not come back. */
const LEDGER = 'hermes-import.json';
const ledger = z.object({ from: z.string(), taken: z.array(z.string()) });

export const readLedger = (dir: string): z.output<typeof ledger> | undefined =>
  readState(join(dir, LEDGER), ledger);

export const writeLedger = (dir: string, { from, taken }: AgentShare): void =>
  writeState(join(dir, LEDGER), { from, taken: [...taken] });

/** Plans `work` in the agent's folder, and then notes `keys` as brought. */
export function bring(
  agent: AgentShare,
  keys: string[],
  work: (dir: string) => void | Promise<void>,
  steps = agent.plan.steps,
): void {
  if (keys.length === 0) return;
  const { host } = agent.plan;
  steps.push(async () => {
    await work(host.profiles.dir(agent.name));
    for (const key of keys) agent.taken.add(key);
    writeLedger(host.profiles.dir(agent.name), agent);
  });
}
