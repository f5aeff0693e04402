import { existsSync } from 'node:fs';
import type { Handlers } from '#host/base/handlers.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { reviewApi } from '#shared/api/review.ts';
import { changesToReview, linesOfFiles } from './changes.ts';
import { type DevContext, devServerOf, startDevServer, stopDevServer } from './dev-servers.ts';
import { openPullRequest } from './pull-request.ts';
import { sendReview } from './send-review.ts';

export const reviewHandlers: Handlers<typeof reviewApi, DevContext> = {
  'task.diffs': changesToReview,
  async 'task.texts'(host, { path, ...scope }) {
    const lines = (await linesOfFiles(host, scope, [path])).get(path);
    return { old: lines?.old.join('') ?? '', new: lines?.new.join('') ?? '' };
  },
  'task.sendReview': sendReview,
  'task.pullRequest': (host, { id }) => openPullRequest(host, id),

  'dev.show'(host, { id }) {
    const { project, workspace } = readTask(host.board, id);
    const dev = workspace !== null && existsSync(workspace) ? findProject(host.board, project)?.dev : null;
    return { command: dev ?? null, server: devServerOf(host, id) };
  },
  'dev.start': (host, { id }) => startDevServer(host, id),
  'dev.stop': async (host, { id }) => ({ stopped: await stopDevServer(host, readTask(host.board, id).id) }),
};
