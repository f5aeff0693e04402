// Runs checks in a folder of a backend. It needs no task, run or tool call.
import { stripVTControlCharacters } from 'node:util';
import type { Backend } from '#backends/backend.ts';
import { decodeText } from '#files/text.ts';
import { unsealCommand } from '#host/agents/masking/commands.ts';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { paced } from '#shared/paced.ts';
import type { Check } from '#shared/workspace.ts';

const KEPT_BYTES = 8000;
/** How much of the output's start tells the encoding of its end. */
const START_BYTES = 256 * 1024;

export interface CheckOptions<Wanted> {
  /** Stops the check that is running. It and those after it get no result. */
  signal?: AbortSignal;
  onStart?(check: Wanted): void;
  /** The end of what the running check has printed. */
  onOutput?(this: void, text: string): void;
  onResult?(check: Wanted & Pick<Check, 'result'>): void;
}

/** Without its first line, or half of a text that has only that: the cut may have split a secret there. */
function shownAfterCut(profiles: Profiles, text: string): string {
  const masked = maskSecrets(profiles, text);
  const from = Math.min(masked.indexOf('\n') + 1 || Infinity, text.length / 2);
  return masked.slice(from).replace(/^\p{Surrogate}/u, '');
}

async function runCheck(
  profiles: Profiles,
  backend: Backend,
  workdir: string,
  command: string,
  { signal, onOutput }: Pick<CheckOptions<never>, 'signal' | 'onOutput'>,
): Promise<Check['result']> {
  const startedAt = Date.now();
  let start = Buffer.alloc(0);
  let tail = start;
  function printed(): string {
    const text = stripVTControlCharacters(decodeText(tail, { start }).text);
    return (start.length > tail.length ? shownAfterCut : maskSecrets)(profiles, text).trim();
  }
  const show = paced(() => onOutput?.(printed()));
  const job = backend.start(command, {
    mode: 'foreground',
    workdir,
    onOutput(chunk) {
      if (start.length < START_BYTES) start = Buffer.concat([start, chunk]);
      tail = Buffer.concat([tail, chunk]).subarray(-KEPT_BYTES);
      show.soon();
    },
  });
  const stop = (): void => job.stop();
  const overdue = setTimeout(stop, profiles.team().kanban.check_timeout * 1000);
  signal?.addEventListener('abort', stop);
  const end = await job.ended.finally(() => {
    clearTimeout(overdue);
    show.cancel();
    signal?.removeEventListener('abort', stop);
  });
  return {
    exitCode: end.kind === 'exited' ? end.code : null,
    output: printed(),
    ms: Date.now() - startedAt,
  };
}

/** Runs them all, so that every failure is heard of at once. Returns those that failed. */
export async function runChecks<Wanted extends Pick<Check, 'command'>>(
  profiles: Profiles,
  backendFor: (check: Wanted) => Backend,
  folder: string,
  checks: Wanted[],
  { signal, onStart, onOutput, onResult }: CheckOptions<Wanted> = {},
): Promise<(Wanted & Pick<Check, 'result'>)[]> {
  const failures = [];
  for (const check of checks) {
    if (signal?.aborted) break;
    onStart?.(check);
    const command = unsealCommand(profiles, check.command);
    const ran = {
      ...check,
      result: await runCheck(profiles, backendFor(check), folder, command, { signal, onOutput }),
    };
    if (signal?.aborted) break;
    onResult?.(ran);
    if (ran.result?.exitCode !== 0) failures.push(ran);
  }
  return failures;
}
