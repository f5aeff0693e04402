// Where a task's repository is, and which tasks can be checked together there.
import { withLock } from '#host/base/utils/lock.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import type { WorkContext } from '#host/work/context.ts';
import { machineOf, onMachine } from '#host/workspaces/folders/machine.ts';
import { openRepository, type Repository } from '#host/workspaces/git/worktree.ts';
import { policyOf as backendPolicy } from '#host/workspaces/leases/reserve.ts';
import {
  type AgentBackend,
  backendOf,
  filesAt,
  workspaceBackendOf,
} from '#host/workspaces/targets/target.ts';
import { machineName } from '#shared/backends.ts';

/** The backend that did the work. For an agent that has been deleted, the default agent's stands in. */
export const backendOfWork = (host: WorkContext, card: TaskRow): AgentBackend =>
  workspaceBackendOf(host, card) ?? (backendOf(host.profiles, 'default') as AgentBackend);

export const isLocal = (host: WorkContext, card: TaskRow): boolean =>
  filesAt(workspaceBackendOf(host, card)) !== 'remote';

/** The same for the tasks of one repository on one machine. */
export const placeOf = (host: WorkContext, card: TaskRow): string =>
  JSON.stringify([card.repository, isLocal(host, card) || machineName(backendOfWork(host, card).settings)]);

/** The same for tasks whose set-up and checks run in the same folder, on the same backend and under the same policy. */
export function policyOf(host: WorkContext, card: TaskRow): string {
  return JSON.stringify([card.project, card.subfolder, backendPolicy(host, backendOfWork(host, card))]);
}

export const inRepository = <T>(
  host: WorkContext,
  card: TaskRow,
  work: (repository: Repository) => Promise<T>,
  name = card.id,
): Promise<T> =>
  onMachine(machineOf(host, workspaceBackendOf(host, card), name), async (machine) =>
    work(await openRepository(machine, card.repository as string)),
  );

/** Reading merge states from git and moving the target take turns in each repository. Checks run outside this lock. */
export const withStates = <T>(host: WorkContext, card: TaskRow, work: () => Promise<T>): Promise<T> =>
  withLock(`merges ${host.home} ${placeOf(host, card)}`, work);
