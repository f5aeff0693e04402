// /v1/tasks. A key makes and reads only its own agent's tasks.
import { Hono } from 'hono';
import type { z } from 'zod';
import { eachPage } from '#host/base/utils/slices.ts';
import { taskWithKey } from '#host/state/board/edit.ts';
import { findTask } from '#host/state/board/tasks.ts';
import { findProject } from '#host/state/projects/projects.ts';
import { placeTask } from '#host/workspaces/leases/place.ts';
import { boardApi } from '#shared/api/board.ts';
import { reviewerObjection } from '#shared/project.ts';
import { quoted } from '#shared/text.ts';
import type { GatewayContext } from '../gateway.ts';
import { bodyOf, checked, refuse } from './errors.ts';
import type { Env } from './guards.ts';

const creation = boardApi['task.create'].params;

/** No attachments, no check outside the sandbox and no folder outside a project: they would pass no gate. */
const newTask = creation.pick({
  title: true,
  body: true,
  board: true,
  assignee: true,
  parents: true,
  priority: true,
  project: true,
  workspace: true,
  triage: true,
  checks: true,
  reviewer: true,
  maxRuntime: true,
  maxTokens: true,
  maxCost: true,
  idempotencyKey: true,
});

async function jsonOf(list: object[]): Promise<Buffer<ArrayBuffer>> {
  const pages: Buffer[] = [];
  await eachPage(list, (page) =>
    pages.push(Buffer.from((pages.length > 0 ? ',' : '') + JSON.stringify(page).slice(1, -1))),
  );
  return Buffer.concat([Buffer.from('['), ...pages, Buffer.from(']')]);
}

export function taskRoutes(host: GatewayContext): Hono<Env> {
  function requireOwn(profile: string, id: string): string {
    if (findTask(host.board, id)?.assignee === profile) return id;
    throw refuse(404, `${profile} has no task ${quoted(id)}.`);
  }

  async function requireInProject(profile: string, workspace: string): Promise<void> {
    // One answer for every other path, so that a caller cannot learn which folders there are.
    const placed = await placeTask(host, { assignee: profile, workspace }).catch(() => undefined);
    if (placed?.project || placed?.workspaceKind === 'scratch') return;
    throw refuse(
      400,
      'The workspace must be scratch, or dir:, shared: or worktree: and a folder in a project.',
    );
  }

  async function requireProjectsReviewer(assignee: string, wanted: z.output<typeof newTask>): Promise<void> {
    const { project } = await placeTask(host, {
      assignee,
      workspace: wanted.workspace,
      project: wanted.project,
    });
    const objection = reviewerObjection(findProject(host.board, project), wanted.reviewer);
    if (objection) throw refuse(403, objection.message);
  }

  return new Hono<Env>()
    .post('/', async (c) => {
      const { profile } = c.var;
      const wanted = await bodyOf(c, newTask);
      if (wanted.assignee !== null && wanted.assignee !== profile)
        throw refuse(403, `This key gives tasks to ${profile} only. Another agent’s go to /p/NAME/v1/tasks.`);
      for (const parent of wanted.parents) requireOwn(profile, parent);
      if (wanted.workspace) await requireInProject(profile, wanted.workspace);
      if (wanted.reviewer !== undefined) await requireProjectsReviewer(profile, wanted);
      const given = c.req.header('idempotency-key') || wanted.idempotencyKey;
      const idempotencyKey = given && `api:${profile}:${given}`;
      const known = taskWithKey(host.board, wanted.board, idempotencyKey);
      return c.json(
        await host.call('task.create', {
          ...wanted,
          assignee: profile,
          checkAuthor: profile,
          idempotencyKey,
        }),
        known ? 200 : 201,
      );
    })
    .get('/', async (c) => {
      const { status, board, project } = c.req.query();
      const filter = checked(boardApi['task.list'].params, {
        status,
        board,
        project,
        assignee: c.var.profile,
      });
      return c.body(await jsonOf(await host.call('task.list', filter)), 200, {
        'content-type': 'application/json',
      });
    })
    .get('/:id', async (c) => {
      const id = requireOwn(c.var.profile, c.req.param('id'));
      return c.json(await host.call('task.show', { id }));
    });
}
