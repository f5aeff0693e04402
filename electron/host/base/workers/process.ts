// A worker's process. It needs no host yet, so it can start while the host's own code loads.
import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { sdkEnvironment } from '#backends/cloud/account.ts';
import { baseEnvironment } from '#backends/local/environment.ts';
import { CODE_CACHE } from '#host/base/utils/cache-folders.ts';
import type { ModelAddress } from '#shared/channel.ts';
import { type Phrase, phraseOf, Refusal, verbatim } from '#shared/refusal.ts';

const KEPT_STDERR = 2000;

export interface WorkerProcess {
  child: ChildProcess;
  scope: string;
  /** Resolves when it has exited, to the error for any call that it left unanswered. */
  exited: Promise<Refusal>;
}

function deathOf({ en, zh }: Phrase, stderr: string): Refusal {
  const tail = stderr.trim() && ` ${stderr.trim()}`;
  return new Refusal(
    `The worker process ended unexpectedly (${en}).${tail}`,
    `工作进程意外退出（${zh}）。${tail}`,
  );
}

/** It starts blank: it learns of a profile, and of that profile's secrets, only over its channel. */
export function forkWorker(entry: string, cwd: string, expected?: ModelAddress): WorkerProcess {
  const scope = randomUUID();
  // Of the address only the scheme, since the rest may hold a key.
  const ready = [
    expected?.apiMode ?? 'chat_completions',
    expected?.baseUrl.startsWith('https:') ? 'https' : 'http',
  ];
  const child = fork(entry, ready, {
    cwd,
    env: {
      ...baseEnvironment(),
      ...sdkEnvironment(),
      ELECTRON_RUN_AS_NODE: '1',
      NODE_COMPILE_CACHE: CODE_CACHE,
      TROUPE_SCOPE: scope,
    },
    // Its heap is small, and nearly all that its start allocates stays, so early collections only cost time.
    execArgv: ['--min-semi-space-size=4', '--single-threaded-gc'],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    // Out of the terminal's process group, so that Ctrl-C reaches the host, which ends runs in good order.
    detached: process.platform !== 'win32',
  });

  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR);
  });
  const exited = new Promise<Refusal>((resolve) => {
    child.on('exit', (status, signal) =>
      resolve(
        deathOf(signal ? verbatim(signal) : { en: `exit status ${status}`, zh: `退出码 ${status}` }, stderr),
      ),
    );
    child.on('error', (error) => resolve(deathOf(phraseOf(error), stderr)));
  });
  return { child, scope, exited };
}
