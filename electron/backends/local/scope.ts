import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '#shared/backoff.ts';
import { Refusal } from '#shared/refusal.ts';
import { type LiveProcess, liveProcesses } from './processes.ts';

const PATIENCE_MS = 10_000;

/**
 * Kills every local process whose TROUPE_SCOPE is `scope` or lies under it, with their descendants and process
 * groups, and resolves when all are dead.
 */
export const endScope = (scope: string): Promise<void> =>
  endProcesses((entry) => entry.scope === scope || entry.scope?.startsWith(`${scope}/`) === true);

type Choice = (entry: LiveProcess) => boolean;

/** The same for the processes that `isChosen` picks. */
export async function endProcesses(isChosen: Choice): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  let doomed: LiveProcess[] = [];
  for (let retry = 0; ; retry += 1) {
    doomed = membersOf(isChosen, doomed);
    if (doomed.length === 0) return;
    if (Date.now() > deadline) {
      const pids = doomed.map(({ pid }) => pid).join(', ');
      throw new Refusal(
        `These processes could not be ended: ${pids}. End them yourself, then try again.`,
        `无法结束这些进程：${pids}。请手动结束后重试。`,
      );
    }
    for (const { pid } of doomed) kill(pid);
    await sleep(backoffMs(retry, 1, 200));
  }
}

/** `dying` were killed a moment ago: a process loses its environment before it is dead, and may have forked. */
function membersOf(isChosen: Choice, dying: LiveProcess[]): LiveProcess[] {
  const live = new Map(liveProcesses().map((entry) => [entry.pid, entry]));
  const ownGroup = live.get(process.pid)?.group;
  live.delete(process.pid);

  const members = new Set(live.values().filter(isChosen));
  const addGroup = (group: number): void => {
    const leader = live.get(group);
    // A group that an outsider leads is the outsider's, such as the shell that started Troupe.
    if (group <= 1 || group === ownGroup || (leader && !members.has(leader))) return;
    for (const entry of live.values()) if (entry.group === group) members.add(entry);
  };
  for (const { pid, group } of dying) {
    const entry = live.get(pid);
    if (entry?.group === group) members.add(entry);
    addGroup(group);
  }
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    addGroup(member.group);
    for (const entry of live.values()) if (entry.parent === member.pid) members.add(entry);
  }
  return [...members];
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // Either it has gone, or the next look finds it again.
  }
}
