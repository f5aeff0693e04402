// The only code that deletes a task's folders. It takes their paths from the task's id, never from its workspace.
import { lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { recordEvent } from '../board/board.ts';
import { type Card, childrenOf, SELECT_CARDS, updateCard } from '../board/cards.ts';
import { openRuns, runsOf } from '../board/run-records.ts';
import { dropVersionsExcept } from '../changes/versions.ts';
import type { Host } from '../host.ts';
import { inTurn } from '../in-turn.ts';
import { inputsFolder } from './far-copy.ts';
import { pathWithin, realPath, TASK_AREAS, taskFolder } from './layout.ts';
import { type Machine, machineOf, onMachine } from './machine.ts';
import { filesAt, isFleeting, keeperOf, stationOfRun } from './station.ts';
import { openRepository, removeWorktree } from './worktree.ts';

function requireUnneeded({ board, db, home }: Host, { id }: Card): void {
  const children = childrenOf(board, id);
  const folder = realPath(taskFolder(home, 'workspaces', id));
  const user = db
    .all<Card>(`${SELECT_CARDS} WHERE status != 'archived' AND id != ?`, id)
    .find(
      (other) =>
        (other.status !== 'done' && children.includes(other.id)) ||
        [other.workspace, other.repository].some((path) => path && pathWithin(folder, path) !== null),
    );
  if (!user) return;
  throw new Refusal(
    `Task ${user.id} still needs the files of ${id}. Finish or archive it first.`,
    `任务 ${user.id} 还需要 ${id} 的文件。请先完成或归档它。`,
  );
}

async function removeCheckout(machine: Machine, card: Card): Promise<string[]> {
  const { repository, workspace } = card;
  if (!repository || !workspace || !(await machine.hasFolder(workspace))) return [];
  const opened = await openRepository(machine, repository);
  await inTurn(repository, () => removeWorktree(opened, card, workspace));
  return [workspace];
}

async function removeCopies(machine: Machine): Promise<string[]> {
  const folder = await machine.ownFolder();
  const existed = await machine.hasFolder(folder);
  await machine.run('rm', '-rf', folder, inputsFolder(folder));
  return existed ? [folder] : [];
}

function dropUnusedVersions({ board, db, home }: Host): void {
  // A run that is going on may rely on versions that no row names yet. The next clean-up gets these.
  if (openRuns(board).length > 0 || db.get('SELECT 1 FROM baselines')) return;
  const needed = db.column<string | null>(
    `SELECT old ->> 'hash' FROM changes WHERE state != 'dropped'
     UNION SELECT new ->> 'hash' FROM changes WHERE state != 'dropped'`,
  );
  dropVersionsExcept(home, new Set(needed));
}

/** Returns the folders that it deleted. */
export async function cleanUp(host: Host, card: Card): Promise<string[]> {
  const { board, db, home } = host;
  const { id } = card;
  requireUnneeded(host, card);
  const removed = await onMachine(machineOf(host, keeperOf(host, card), id), (it) =>
    removeCheckout(it, card),
  );
  const stations = runsOf(board, id).map((run) => stationOfRun(host, run));
  for (const station of new Map(stations.map((it) => [JSON.stringify(it), it])).values()) {
    // Looking into a fleeting sandbox would only start a new one.
    if (filesAt(station) !== 'far' || isFleeting(station)) continue;
    // A machine that has gone for good must not keep this one's disk full.
    removed.push(...((await onMachine(machineOf(host, station, id), removeCopies).catch(host.fault)) ?? []));
  }
  for (const path of TASK_AREAS.map((area) => taskFolder(home, area, id))) {
    // A link in its place is not Troupe's, and neither is what it leads to.
    if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) continue;
    await rm(path, { recursive: true });
    removed.push(path);
  }
  db.transaction(() => {
    const { changes } = db.run(
      "UPDATE changes SET state = 'dropped' WHERE task = ? AND state != 'dropped'",
      id,
    );
    db.run('DELETE FROM baselines WHERE run IN (SELECT id FROM runs WHERE task = ?)', id);
    if (changes + removed.length > 0) recordEvent(board, id, 'cleaned', PERSON);
    updateCard(board, id, {});
  });
  dropUnusedVersions(host);
  return removed;
}
