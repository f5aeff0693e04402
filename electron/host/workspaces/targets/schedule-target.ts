import { existsSync, mkdirSync } from 'node:fs';
import { scheduleFolder } from '#host/workspaces/layout.ts';
import type { ScheduleSettings } from '#shared/api/schedules.ts';
import { watchedPath } from '#shared/schedule.ts';
import { reading } from './project-target.ts';
import { type BackendTarget, filesAt } from './target.ts';

/** The target with the schedule's lasting folder to write, wherever it works, and the watched one to read. */
export function forSchedule(
  home: string,
  target: BackendTarget,
  schedule: Pick<ScheduleSettings, 'id' | 'schedule'> | undefined,
): BackendTarget {
  if (!schedule || filesAt(target) === 'remote') return target;
  const folder = scheduleFolder(home, schedule.id);
  mkdirSync(folder, { recursive: true });
  const watched = watchedPath(schedule.schedule);
  const {
    settings,
    workspace,
    mounts = [],
    env,
  } = watched && existsSync(watched) ? reading(target, watched) : target;
  const isApart = folder !== workspace;
  return {
    ...target,
    settings: isApart ? { ...settings, writable: [...settings.writable, folder] } : settings,
    mounts: isApart ? [...mounts, { path: folder, writable: true }] : mounts,
    env: { ...env, TROUPE_SCHEDULE_FOLDER: folder },
  };
}
