// Commands that agents have left running in the background.
import { z } from 'zod';
import { act, read } from './method.ts';

export interface BackgroundProcess {
  id: string;
  command: string;
  startedAt: number;
}

export interface ListedProcess extends BackgroundProcess {
  profile: string;
  session: string;
  task: string | null;
}

export const processApi = {
  /** Those that are running, oldest first. */
  'process.list': read({ profile: z.string().optional(), session: z.string().optional() }).returns<
    ListedProcess[]
  >(),
  /** Answers once the command and its children are dead. */
  'process.stop': act({ id: z.string() }).returns<ListedProcess>(),
};
