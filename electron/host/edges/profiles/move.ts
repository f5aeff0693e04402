// Renaming and deleting: both move a profile's folder, once nothing runs in it.
import { existsSync, renameSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { editConfig, setConfig } from '#host/agents/profiles/config.ts';
import { ACTIVE_FILE, profileDir, trashDir } from '#host/agents/profiles/layout.ts';
import { followNames } from '#host/agents/profiles/mentions.ts';
import { requireFreeName } from '#host/agents/profiles/names.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { realPath } from '#host/base/files/paths.ts';
import { writeText } from '#host/base/files/text-file.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { closeTerminals, type TerminalsContext } from '#host/edges/terminals/terminals.ts';
import { relocateSchedules, relocateTasks } from '#host/state/board/relocate.ts';
import { dropTurns } from '#host/state/changes/turns.ts';
import { forgetProfile } from '#host/state/channels/pairings.ts';
import { readFlag, writeFlag } from '#host/state/databases/board.ts';
import { dropReviewer } from '#host/state/projects/projects.ts';
import { leaveSchedules } from '#host/state/schedules/schedules.ts';
import { withProfileReleased } from '#host/work/suspend/suspend.ts';
import { sweepVersions } from '#host/workspaces/changes/prune.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';

export function setActive(profiles: Profiles, name: string): void {
  profiles.require(name);
  writeText(join(profiles.home, ACTIVE_FILE), `${name}\n`);
  profiles.changed();
}

function requireMovable(profiles: Profiles, name: string): void {
  profiles.require(name);
  if (name !== DEFAULT_PROFILE) return;
  throw new Refusal(
    'The profile default is the home folder itself, so it cannot be renamed or deleted. Clone it, or give it a display name.',
    'default 就是主目录本身，不能重命名或删除。可以克隆它，或为它设置显示名称。',
  );
}

/** A setting that went on naming a profile that is gone would refuse every goal and promoted idea. */
function dropOrchestrator(profiles: Profiles, name: string): void {
  if (profiles.describe(DEFAULT_PROFILE).problem) return;
  if (profiles.team().kanban.orchestrator_profile === name)
    setConfig(profiles, DEFAULT_PROFILE, { 'kanban.orchestrator_profile': null });
}

function renameInSettings(profiles: Profiles, from: string, to: string): void {
  if (profiles.describe(DEFAULT_PROFILE).problem) return;
  const { kanban, gateway } = profiles.team();
  const routed = gateway.profile_routes.flatMap((route) => [route.profile, route.bot_profile]);
  if ([kanban.orchestrator_profile, ...routed].includes(from))
    editConfig(profiles, DEFAULT_PROFILE, (config) => followNames(config, new Map([[from, to]])));
}

/** With `to` null, those who fell back on it no longer do. */
function followFallbacks(profiles: Profiles, from: string, to: string | null): void {
  for (const name of profiles.names())
    if (!profiles.describe(name).problem && profiles.settings(name).fallback_agent === from)
      setConfig(profiles, name, { fallback_agent: to });
}

/** Stored on the board from before the folder moves until all else has followed it. */
interface Move {
  from: string;
  /** Null for a deletion. */
  to: string | null;
  /** The folder's new place, relative to the home. */
  target: string;
  /** A workspace that did not exist yet was stored as it was written, with no link resolved. */
  spellings: string[];
  wasActive: boolean;
  /** Whether the board has followed. */
  recorded: boolean;
}

const noteMove = ({ db }: EdgesContext, move: Move | null): void =>
  writeFlag(db, 'moving', move && JSON.stringify(move));

function recordMove(host: EdgesContext, move: Move): void {
  const { board, home } = host;
  board.db.transaction(() => {
    if (move.to === null) {
      forgetProfile(board.db, move.from);
      dropReviewer(board, move.from);
      leaveSchedules(board, move.from);
      if (dropTurns(board, move.from) > 0) board.db.afterCommit(() => void sweepVersions(host));
    } else board.renameProfile(move.from, move.to);
    const target = realPath(join(home, move.target));
    for (const old of move.spellings.map((it) => resolve(home, it))) {
      relocateTasks(board, old, target);
      // No schedule goes on working in the trash.
      if (move.to !== null) relocateSchedules(board, old, target);
    }
    noteMove(host, { ...move, recorded: true });
  });
}

/** Safe to do twice. */
function followInFiles(host: EdgesContext, { from, to, wasActive }: Move): void {
  const { profiles } = host;
  try {
    if (wasActive) setActive(profiles, to ?? DEFAULT_PROFILE);
    if (to === null) dropOrchestrator(profiles, from);
    else renameInSettings(profiles, from, to);
    followFallbacks(profiles, from, to);
  } finally {
    noteMove(host, null);
  }
}

/** Moving the folder is the step that decides: a move that is cut off after it is finished by the next host. */
function moveFolder(host: EdgesContext, from: string, to: string | null, target: string): void {
  const { profiles, home } = host;
  const source = profiles.dir(from);
  const move: Move = {
    from,
    to,
    target: relative(home, target),
    spellings: [...new Set([relative(home, source), realPath(source)])],
    wasActive: profiles.active() === from,
    recorded: false,
  };
  noteMove(host, move);
  try {
    renameSync(source, target);
    recordMove(host, move);
  } catch (error) {
    if (!existsSync(source)) renameSync(target, source);
    noteMove(host, null);
    throw error;
  }
  followInFiles(host, move);
}

/** For a host that starts, before anything runs. */
export function finishMove(host: EdgesContext): void {
  const move = JSON.parse(readFlag(host.db, 'moving') ?? 'null') as Move | null;
  if (!move) return;
  if (!existsSync(join(host.home, move.target))) return noteMove(host, null);
  try {
    if (!move.recorded) recordMove(host, move);
    followInFiles(host, move);
  } catch (error) {
    host.fault(error);
  }
}

export async function renameProfile(host: EdgesContext, from: string, to: string): Promise<void> {
  const { profiles } = host;
  requireMovable(profiles, from);
  requireFreeName(profiles.home, to);
  await withProfileReleased(host, from, () => {
    requireFreeName(profiles.home, to);
    moveFolder(host, from, to, profileDir(profiles.home, to));
  });
  profiles.changed();
}

/** Returns where the folder now is. */
export async function trashProfile(host: TerminalsContext, name: string): Promise<string> {
  const { profiles } = host;
  requireMovable(profiles, name);

  const target = join(
    trashDir(profiles.home),
    `${name}-${new Date().toISOString().replaceAll(/[:.]/g, '-')}`,
  );
  await closeTerminals(host, name);
  await withProfileReleased(host, name, () => moveFolder(host, name, null, target));
  profiles.changed();
  return target;
}
