// A far agent works on a copy of its scratch workspace, and reads copies of its inputs.
import { LIMITS } from '#shared/workspace.ts';
import { noteGap } from '../changes/changes.ts';
import type { Host } from '../host.ts';
import { carry, copyFolder, listToCarry } from './carry.ts';
import type { Listing } from './folder.ts';
import type { Input } from './inputs.ts';
import { localFolder } from './local-folder.ts';
import type { Machine } from './machine.ts';

/** A folder here, and its copy afar. */
export interface Copy {
  here: string;
  there: string;
}

export const inputsFolder = (ownFolder: string): string => `${ownFolder}.inputs`;

export async function sendInputs({ home }: Host, machine: Machine, inputs: Input[]): Promise<Copy[]> {
  const root = inputsFolder(await machine.ownFolder());
  await machine.run('mkdir', '-p', root);
  for (const { path, name, wanted } of inputs) {
    await copyFolder(localFolder(home, path), machine.folder(`${root}/${name}`), wanted);
  }
  return inputs.map(({ path, name }) => ({ here: path, there: `${root}/${name}` }));
}

/** Returns what the copy holds once it is made. */
export async function sendWorkspace(
  { home }: Host,
  machine: Machine,
  { here, there }: Copy,
): Promise<Listing> {
  await machine.run('mkdir', '-p', there);
  await copyFolder(localFolder(home, here), machine.folder(there));
  return listToCarry(machine.folder(there));
}

/**
 * Brings back what has changed in the copy since it held `before`, and returns what it holds now. Nothing is deleted
 * here when that is not known, or when the sandbox has been replaced, which its missing inputs show.
 */
export async function fetchWorkspace(
  host: Host,
  machine: Machine,
  task: string,
  { here, there }: Copy,
  before?: Listing,
): Promise<Listing> {
  const [far, near] = [machine.folder(there), localFolder(host.home, here)];
  const now = await listToCarry(far);
  const isIntact = await machine.hasFolder(inputsFolder(there));
  if (!isIntact) noteGap(host.board, task, 'lost');
  const known = isIntact ? before : undefined;
  await carry(
    far,
    near,
    known ?? new Map([...(await listToCarry(near))].filter(([path]) => now.has(path))),
    now,
  );
  const leftBehind = now.values().some(({ size }) => size > LIMITS.carriedBytes);
  if (leftBehind) noteGap(host.board, task, 'left_behind');
  return now;
}
