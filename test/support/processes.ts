// Real processes. Finding them by parent or by folder needs Linux's /proc.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { expect } from 'vitest';

function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** A zombie has ended, though nothing may ever collect it in a container. */
export function isAlive(pid: number | string): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid).trim()], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

export const childrenOf = (pid: number) =>
  orElse('', () => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'))
    .split(' ')
    .filter(Boolean)
    .map(Number);

/** The live processes whose working folder is in `folder`. */
export const processesIn = (folder: string) =>
  readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid && orElse('', () => readlinkSync(`/proc/${pid}/cwd`)).startsWith(folder));

/** Waits for a command to have written a whole line to a file, and returns the number in it. */
export async function pidIn(file: string) {
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toMatch(/^\d+\n/);
  return Number.parseInt(readFileSync(file, 'utf8'), 10);
}
