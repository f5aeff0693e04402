// What the scripts in this folder share: the project's root, running a program, and failing in one sentence.
import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');

/** @type {(message: string) => never} */
export const fail = (message) => {
  console.error(message);
  process.exit(1);
};

/** @type {(program: string) => boolean} */
export const installed = (program) => spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0;

const ONLY_LOOPBACK = [
  'unshare',
  '--net',
  'sh',
  '-c',
  'PATH="$PATH:/usr/sbin" ip link set lo up && exec "$@"',
  'sh',
];

/**
 * The command, with loopback for its whole network where this user may arrange that.
 * @type {(command: string[]) => string[]}
 */
export const onLoopback = (command) =>
  spawnSync('env', [...ONLY_LOOPBACK, 'true']).status === 0 ? [...ONLY_LOOPBACK, ...command] : command;

/**
 * Runs a program on this terminal, passing signals on to it, and resolves to its exit status.
 * @type {(command: string[], env?: NodeJS.ProcessEnv) => Promise<number>}
 */
export const run = ([program = '', ...args], env = {}) =>
  new Promise((resolve, reject) => {
    const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
    const signals = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']);
    /** @type {(signal: NodeJS.Signals) => boolean} */
    const forward = (signal) => child.kill(signal);
    for (const signal of signals) process.on(signal, forward);
    child.on('error', reject).on('exit', (status) => {
      for (const signal of signals) process.off(signal, forward);
      resolve(status ?? 1);
    });
  });
