// Whether a run gets the sandbox. `auto` takes it wherever the probe has shown that it works.
import { existsSync, mkdirSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { probeSandbox } from '#backends/sandbox/probe.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { finishedTasksOfChat } from '#host/state/board/lineage.ts';
import { ancestorsOf, readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { watchedBy } from '#host/state/board/waits.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { firingOf } from '#host/state/schedules/firings.ts';
import { findSchedule } from '#host/state/schedules/schedules.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { TASK_AREAS, taskFolder } from '#host/workspaces/layout.ts';
import { isMissing } from '#host/workspaces/missing-project.ts';
import { inProject, reading } from '#host/workspaces/targets/project-target.ts';
import { forSchedule } from '#host/workspaces/targets/schedule-target.ts';
import { type AgentBackend, type BackendTarget, configuredFolder } from '#host/workspaces/targets/target.ts';
import { isFinished } from '#shared/board.ts';
import { refusalOf } from '#shared/refusal.ts';
import { describeProblem, type SandboxStatus } from '#shared/sandbox.ts';
import { removeTemp } from './caches.ts';
import { listedPaths, requireNoPlantedLink } from './links.ts';
import { syncMirrors } from './mirror/sync.ts';
import { policyFor, type SandboxUse } from './policy.ts';

/** A sandbox that could not start is tried again this often, so that mending it needs no restart. */
const RETRY_MS = 30_000;

/** With `fresh`, an earlier failure is not taken for an answer. */
export async function sandboxStatus(host: WorkspacesContext, { fresh = false } = {}): Promise<SandboxStatus> {
  const last = host.sandboxProbe;
  if (last && ((await last.status).ok || (!fresh && Date.now() - last.at < RETRY_MS))) return last.status;
  host.sandboxProbe = { status: probeSandbox(), at: Date.now() };
  return host.sandboxProbe.status;
}

/** `auto` is off for an agent whose approvals are off. */
export function sandboxModeOf(profiles: Profiles, { profile, settings }: AgentBackend): 'auto' | boolean {
  if (settings.backend !== 'local') return false;
  const mode = settings.sandbox ?? profiles.team().terminal.sandbox ?? 'auto';
  return mode === 'auto' && profiles.settings(profile).approvals.mode === 'off' ? false : mode;
}

/** The target as an agent may use it. Refuses when the sandbox is required and cannot start. */
export async function confine(
  host: WorkspacesContext,
  target: BackendTarget,
  describe: () => SandboxUse | Promise<SandboxUse>,
): Promise<BackendTarget> {
  const mode = sandboxModeOf(host.profiles, target);
  if (!mode) return target;
  const { profile, settings } = target;
  const listed = listedPaths(host.profiles, profile, [...settings.writable, ...settings.readable]);
  for (const path of [configuredFolder(host.profiles, target) ?? [], listed].flat())
    requireNoPlantedLink(host, path);
  const status = await sandboxStatus(host);
  if (status.ok) {
    const sandbox = policyFor(host.profiles, target, await describe(), status.program);
    await syncMirrors(host, sandbox);
    return { ...target, sandbox };
  }
  if (mode === true) throw refusalOf(describeProblem(status));
  return { ...target, sandboxFailed: true };
}

/** The folders that Troupe keeps for these tasks. */
const foldersOf = (home: string, cards: TaskRow[]): string[] =>
  cards
    .flatMap(({ id, workspace }) => [
      ...TASK_AREAS.map((area) => taskFolder(home, area, id)),
      ...(workspace ? [workspace] : []),
    ])
    .filter(existsSync);

const mountedIn = ({ mounts = [] }: BackendTarget): string[] => mounts.map(({ path }) => path);

/** A task reads every parent's folders, and the nearest of those before them, which a parent's handoff may name. */
const MOST_ANCESTORS = 30;

const INPUT_AREAS = ['attachments', 'briefs'] as const;

/** Once a task is finished, takes away its temporary folder, and those that `confineTask` made in vain. */
export async function tidyAfterTask({ board, home }: WorkspacesContext, task: string): Promise<void> {
  if (!isFinished(readTask(board, task))) return;
  await Promise.allSettled([
    removeTemp(home, task),
    ...INPUT_AREAS.map((area) => rmdir(taskFolder(home, area, task))),
  ]);
}

/** A task reads its own folders, its ancestors', its project's, and those of the tasks that it has waited for. */
export function confineTask(
  host: WorkspacesContext,
  card: TaskRow,
  { target: bare, lendGit }: { target: BackendTarget; lendGit?: () => Promise<SandboxUse['loan']> },
): Promise<BackendTarget> {
  const project = findProject(host.board, card.project);
  const isApart = project && card.workspaceKind === 'scratch' && !isMissing(project);
  const schedule = findSchedule(host.board, firingOf(host.board, card.id)?.schedule ?? '');
  const given = forSchedule(host.home, bare, schedule);
  const target = inProject(isApart ? reading(given, project.path) : given, project);
  return confine(host, target, async () => {
    const { board, home } = host;
    // Also when there are none yet, since one may be added during the run.
    for (const area of INPUT_AREAS) mkdirSync(taskFolder(home, area, card.id), { recursive: true });
    const others = [
      ...Array.from(ancestorsOf(board, card.id, MOST_ANCESTORS), (id) => readTask(board, id)),
      ...watchedBy(board, card.id),
    ];
    return {
      work: card.id,
      loan: await lendGit?.(),
      inputs: [...foldersOf(home, [card, ...others]), ...mountedIn(target)],
    };
  });
}

const MOST_TASKS_OF_CHAT = 20;

/** A chat reads the folders of the latest tasks that have reported to it. */
export const confineChat = (
  host: WorkspacesContext,
  session: string,
  target: BackendTarget,
): Promise<BackendTarget> =>
  confine(host, target, () => ({
    work: session,
    inputs: [
      ...foldersOf(host.home, finishedTasksOfChat(host.board, session, MOST_TASKS_OF_CHAT)),
      ...mountedIn(target),
    ],
  }));
