// /v1/tasks. A key makes and reads only its own agent's tasks.
import { Hono } from 'hono';
import { boardApi } from '#shared/api/board.ts';
import { quoted } from '#shared/text.ts';
import { findCard } from '../../board/cards.ts';
import { cardWithKey } from '../../board/edit.ts';
import { boardHandlers } from '../../board/handlers.ts';
import type { Host } from '../../host.ts';
import { maskBoardText } from '../../secrets/board-text.ts';
import { bodyOf, checked, refuse } from './errors.ts';
import type { Env } from './guards.ts';

const creation = boardApi['task.create'].params;

/** No checks, folders or attachments: they would reach the machine without passing the agent's gates. */
const newTask = creation.pick({
  title: true,
  body: true,
  board: true,
  assignee: true,
  parents: true,
  priority: true,
  triage: true,
  maxRuntime: true,
  idempotencyKey: true,
});

export function taskRoutes(host: Host): Hono<Env> {
  function requireOwn(profile: string, id: string): string {
    if (findCard(host.board, id)?.assignee === profile) return id;
    throw refuse(404, `${profile} has no task ${quoted(id)}.`);
  }

  return new Hono<Env>()
    .post('/', async (c) => {
      const { profile } = c.var;
      const wanted = await bodyOf(c, newTask);
      if (wanted.assignee !== null && wanted.assignee !== profile)
        throw refuse(403, `This key gives tasks to ${profile} only. Another agent’s go to /p/NAME/v1/tasks.`);
      for (const parent of wanted.parents) requireOwn(profile, parent);
      const given = c.req.header('idempotency-key') || wanted.idempotencyKey;
      const idempotencyKey = given && `api:${profile}:${given}`;
      const known = cardWithKey(host.board, wanted.board, idempotencyKey);
      const words = maskBoardText(host.profiles, 'task.create', wanted);
      const fields = creation.parse({ ...words, assignee: profile, idempotencyKey });
      return c.json(await boardHandlers['task.create'](host, fields, ''), known ? 200 : 201);
    })
    .get('/', async (c) => {
      const { status, board } = c.req.query();
      const filter = checked(boardApi['task.list'].params, { status, board, assignee: c.var.profile });
      return c.json(await boardHandlers['task.list'](host, filter, ''));
    })
    .get('/:id', async (c) => {
      const id = requireOwn(c.var.profile, c.req.param('id'));
      return c.json(await boardHandlers['task.show'](host, { id }, ''));
    });
}
