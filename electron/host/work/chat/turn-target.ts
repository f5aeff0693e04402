// Where a turn works: a chat's, a mentioned agent's, or the answer to a question about a finished task.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readTask } from '#host/state/board/tasks.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readSession } from '#host/state/sessions/sessions.ts';
import type { WorkContext } from '#host/work/context.ts';
import { TASK_AREAS, taskFolder } from '#host/workspaces/layout.ts';
import { chatTarget, targetOfChat } from '#host/workspaces/targets/chat-target.ts';
import { reading } from '#host/workspaces/targets/project-target.ts';
import { type BackendTarget, filesAt } from '#host/workspaces/targets/target.ts';
import { folderOfCaller } from './guests.ts';

/** It starts in the task's folder, which is not its workspace, so that a sandbox keeps that read-only too. */
function targetOfAnswer(
  { board, home, profiles }: WorkContext,
  profile: string,
  task: string,
): BackendTarget {
  const own = chatTarget(profiles, profile);
  if (filesAt(own) === 'remote') return own;
  const { workspace, subfolder } = readTask(board, task);
  const folders = [workspace ?? [], TASK_AREAS.map((area) => taskFolder(home, area, task))].flat();
  const target = [...new Set(folders)].filter(existsSync).reduce(reading, own);
  const folder = workspace && join(workspace, subfolder ?? '');
  return folder && existsSync(folder) ? { ...target, folder } : target;
}

export function targetOfTurn(host: WorkContext, conversation: Conversation): BackendTarget {
  const { task } = readSession(conversation);
  if (task) return targetOfAnswer(host, conversation.profile, task);
  const target = targetOfChat(host, conversation);
  const shared = folderOfCaller(host, conversation);
  return shared ? reading(target, shared) : target;
}
