// The frame around every verb: it reaches the host, hands the verb what it needs, and leaves in good order.
import type { Command } from 'commander';
import type { Role } from '#shared/api/home.ts';
import type { HostClient } from '#shared/api/index.ts';
import { say, sayJson } from './output.ts';

export interface Cli extends HostClient {
  json: boolean;
  /** The value of `-p`, if it was given. */
  namedProfile: string | undefined;
  /** The value of `kanban --board`, else the board of the task whose shell this is. */
  namedBoard: string | undefined;
  /** The profile named with `-p`, else the agent whose shell this is, else the active one. */
  profile(this: void): Promise<string>;
  /** The verb's result, once: `value` with `--json`, and `text` without. */
  print(this: void, value: unknown, text: string): void;
  /** Replaces what happens on SIGINT and SIGTERM, which is to fail. The command ends after it. */
  onInterrupt(this: void, farewell: () => void | Promise<void>): void;
}

interface CommonOptions {
  profile?: string;
  board?: string;
  json?: boolean;
  workerEntry: string;
  /** Set by a command that is sure to need a worker. */
  eager?: boolean;
}

const interruption = (): Promise<void> =>
  new Promise((resolve) => {
    // Not `once`: Ctrl-C arrives twice under the launcher, from the terminal and passed on.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });

/**
 * Makes a commander action of a verb, which gets a `Cli`, then its arguments, then its options.
 * To fail it throws, or sets `process.exitCode` when it has printed a result.
 */
export const action = <Args extends unknown[]>(
  verb: (cli: Cli, ...args: Args) => Promise<void>,
  role: Role = 'command',
): ((this: Command, ...args: Args) => Promise<void>) =>
  async function (...args) {
    const { profile, board, json = false, workerEntry, eager } = this.optsWithGlobals<CommonOptions>();
    const interrupted = interruption();
    let farewell = (): void | Promise<void> => Promise.reject(new Error('Interrupted.'));

    // Loaded only now, so that help and usage errors are quick.
    const { attach, callingAgent } = await import('./attach.ts');
    const { call, on, close } = await attach(role, workerEntry, eager);
    const cli: Cli = {
      call,
      on,
      json,
      namedProfile: profile,
      namedBoard: board ?? (process.env.TROUPE_KANBAN_BOARD || undefined),
      profile: async () => profile ?? callingAgent() ?? (await call('home.status', {})).activeProfile,
      print: (value, text) => (json ? sayJson(value) : say(text)),
      onInterrupt: (replacement) => (farewell = replacement),
    };

    let now = false;
    void interrupted.then(() => (now = true));
    try {
      await Promise.race([verb(cli, ...args), interrupted.then(() => farewell())]);
    } finally {
      await Promise.race([close({ now }), interrupted.then(() => close({ now: true }))]);
    }
  };
