// Renaming and deleting: both move a profile's folder, once nothing runs in it.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { editConfig, setConfig } from '#host/agents/profiles/config.ts';
import { ACTIVE_FILE, profileDir, trashDir } from '#host/agents/profiles/layout.ts';
import { followNames } from '#host/agents/profiles/mentions.ts';
import { requireFreeName } from '#host/agents/profiles/names.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { realPath } from '#host/base/files/paths.ts';
import { writeText } from '#host/base/files/text-file.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { relocateTasks } from '#host/state/board/relocate.ts';
import { forgetProfile } from '#host/state/channels/pairings.ts';
import { withProfileReleased } from '#host/work/suspend/suspend.ts';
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

/** The folder moves and the board is told with `record`, or neither happens. */
function moveFolder(
  { profiles, board }: EdgesContext,
  name: string,
  target: string,
  record: () => void,
): void {
  const source = profiles.dir(name);
  // A workspace that did not exist yet was stored as it was written, with no link resolved.
  const spellings = new Set([source, realPath(source)]);
  renameSync(source, target);
  try {
    board.db.transaction(() => {
      record();
      for (const from of spellings) relocateTasks(board, from, realPath(target));
    });
  } catch (error) {
    renameSync(target, source);
    throw error;
  }
}

export async function renameProfile(host: EdgesContext, from: string, to: string): Promise<void> {
  const { profiles } = host;
  requireMovable(profiles, from);
  requireFreeName(profiles.home, to);
  await withProfileReleased(host, from, () => {
    requireFreeName(profiles.home, to);
    const wasActive = profiles.active() === from;
    moveFolder(host, from, profileDir(profiles.home, to), () => host.board.renameProfile(from, to));
    if (wasActive) setActive(profiles, to);
    renameInSettings(profiles, from, to);
  });
  profiles.changed();
}

/** Returns where the folder now is. */
export async function trashProfile(host: EdgesContext, name: string): Promise<string> {
  const { profiles } = host;
  requireMovable(profiles, name);

  const target = join(
    trashDir(profiles.home),
    `${name}-${new Date().toISOString().replaceAll(/[:.]/g, '-')}`,
  );
  await withProfileReleased(host, name, () => {
    const wasActive = profiles.active() === name;
    moveFolder(host, name, target, () => forgetProfile(host.db, name));
    if (wasActive) setActive(profiles, DEFAULT_PROFILE);
    dropOrchestrator(profiles, name);
  });
  profiles.changed();
  return target;
}
