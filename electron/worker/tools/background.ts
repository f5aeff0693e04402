// One conversation's background commands. They end with its backend; here is what they have printed and how they ended.
import { randomBytes } from 'node:crypto';
import type { Backend, Job } from '#backends/backend.ts';
import type { BackgroundProcess } from '#shared/api/processes.ts';
import { phraseOf } from '#shared/refusal.ts';
import type { Output } from './output.ts';

/** Each holds a shell open, and an SSH server allows ten. */
const MOST_RUNNING = 6;
const MOST_KEPT = 20;

export interface Process extends BackgroundProcess {
  job: Job;
  /** What it has printed since the model last looked. */
  unread: Output;
  /** How it ended, in words that follow its name. Null while it runs. */
  outcome: string | null;
  /** Resolves once `outcome` is set. */
  over: Promise<void>;
}

export interface Background {
  start(backend: Backend, command: string, workdir: string | undefined, unread: Output): Process;
  /** Oldest first, with the latest of those that have ended. */
  all: ReadonlyMap<string, Process>;
}

export function createBackground(onChange: (running: BackgroundProcess[]) => void): Background {
  const all = new Map<string, Process>();
  const running = (): BackgroundProcess[] =>
    [...all.values()]
      .filter(({ outcome }) => outcome === null)
      .map(({ id, command, startedAt }) => ({ id, command, startedAt }));

  function start(backend: Backend, command: string, workdir: string | undefined, unread: Output): Process {
    if (running().length >= MOST_RUNNING) {
      throw new Error(
        `${MOST_RUNNING} background processes are running, which is the limit. Kill one first.`,
      );
    }
    const oldest = all.values().find(({ outcome }) => outcome !== null);
    if (oldest && all.size >= MOST_KEPT) all.delete(oldest.id);

    const job = backend.start(command, {
      mode: 'background',
      workdir,
      onOutput: (chunk) => started.unread.add(chunk),
    });
    const started: Process = {
      id: `p_${randomBytes(4).toString('hex')}`,
      command,
      startedAt: Date.now(),
      job,
      unread,
      outcome: null,
      over: outcomeOf(job).then((outcome) => {
        started.outcome = outcome;
        onChange(running());
      }),
    };
    all.set(started.id, started);
    onChange(running());
    return started;
  }

  return { start, all };
}

const outcomeOf = (job: Job): Promise<string> =>
  job.ended.then(
    (end) => (end.kind === 'exited' ? `exited with code ${end.code}` : 'was stopped'),
    (error: unknown) => `failed: ${phraseOf(error).en}`,
  );

export function stopProcess({ job, over }: Process): Promise<void> {
  job.stop();
  return over;
}
