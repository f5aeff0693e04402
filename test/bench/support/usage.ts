// What processes use, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

const proc = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');

/** Of every thread, since Chromium starts its processes from one that is not the first. */
const childrenOf = (pid: number): number[] =>
  readdirSync(`/proc/${pid}/task`)
    .flatMap((thread) => proc(pid, `task/${thread}/children`).match(/\d+/g) ?? [])
    .map(Number);

export const treeOf = (pid: number): number[] => [pid, ...childrenOf(pid).flatMap(treeOf)];

export const workersOf = (host: number): number[] =>
  childrenOf(host).filter((pid) => proc(pid, 'cmdline').includes('worker.js'));

export const pssMiB = (pid: number): number =>
  Number(/^Pss: +(\d+)/m.exec(proc(pid, 'smaps_rollup'))![1]) / 1024;

/** In user and kernel mode, with that of the children that it has seen end. */
export function cpuMs(pid: number): number {
  const fields = proc(pid, 'stat').split(') ').at(-1)!.split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * TICK_MS, 0);
}
