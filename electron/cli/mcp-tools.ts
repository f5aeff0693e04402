// What another program may do on the board through `troupe mcp serve`. It can hand out work and read the results.
// It cannot answer the Inbox, or speak as the person in a comment.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { badInput } from '#host/base/utils/invalid.ts';
import type { HostClient } from '#shared/api/index.ts';
import { isFinished, type Task } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';
import { reviewerObjection } from '#shared/project.ts';
import { kanbanTools } from '#shared/tools/kanban.ts';

export interface ServedTool {
  description: string;
  parameters: z.ZodType;
  effect: 'read' | 'write';
  /** Validates `args`, and resolves to what the caller gets as JSON. */
  run(host: HostClient, args: unknown): Promise<unknown>;
}

const served = <Parameters extends z.ZodType>(
  effect: ServedTool['effect'],
  description: string,
  parameters: Parameters,
  run: (host: HostClient, args: z.output<Parameters>) => Promise<unknown>,
): ServedTool => ({
  effect,
  description,
  parameters,
  run(host, args) {
    const parsed = parameters.safeParse(args);
    if (!parsed.success) throw badInput(parameters, args, parsed.error.issues[0]);
    return run(host, parsed.data);
  },
});

const id = z.string().trim().min(1);
const project = id.optional().describe('A project from team_list: the work is done in its folder');

/** Many clients give up on a call after a minute. */
const USUAL_WAIT_S = 50;

const rowOf = ({ id, title, status, assignee, summary, verdict, merge, waiting }: Task): object => ({
  id,
  title,
  status,
  assignee,
  summary,
  verdict,
  merge,
  waiting: waiting?.message,
});

async function resultOf({ call }: HostClient, id: string): Promise<object> {
  const { task, comments, runs } = await call('task.show', { id });
  return {
    ...rowOf(task),
    body: task.body,
    workspace: task.workspace,
    artifacts: runs.findLast(({ role, outcome }) => role === 'work' && outcome === 'completed')?.artifacts,
    comments: comments.map(({ author, body }) => ({ author, body })),
  };
}

const needsPerson = ({ status, reviewer }: Task): boolean =>
  status === 'blocked' || status === 'triage' || (status === 'review' && reviewer === PERSON);

async function waitFor(host: HostClient, ids: string[], seconds: number): Promise<void> {
  const timeUp = sleep(seconds * 1000, false, { ref: false });
  let changed = Promise.withResolvers<boolean>();
  const stopListening = host.on(({ type }) => {
    if (type === 'tasks.changed' || type === 'reconnected') changed.resolve(true);
  });
  try {
    do {
      changed = Promise.withResolvers();
      const tasks = await Promise.all(ids.map(async (id) => (await host.call('task.show', { id })).task));
      if (tasks.every(isFinished) || tasks.some(needsPerson)) return;
    } while (await Promise.race([timeUp, changed.promise]));
  } finally {
    stopListening();
  }
}

export const servedTools: Record<string, ServedTool> = {
  team_list: served('read', 'List the agents and the projects.', z.strictObject({}), async ({ call }) => ({
    agents: (await call('profile.list', {})).map(({ name, description }) => ({ name, description })),
    projects: (await call('project.list', {})).map(({ name, path }) => ({ name, path })),
  })),

  kanban_create: served(
    'write',
    'Give an agent a task. It knows only the title, the body and its parents’ results. Folders and checks come from a project, which the person sets up.',
    // As on the HTTP API, no checks or folders: they would reach the machine without passing any gate.
    z.strictObject({
      ...kanbanTools.kanban_create.parameters.pick({
        title: true,
        assignee: true,
        body: true,
        parents: true,
        reviewer: true,
        priority: true,
        idempotency_key: true,
      }).shape,
      project,
    }),
    async ({ call }, { idempotency_key: key, ...fields }) => {
      const named = fields.project ? await call('project.show', { project: fields.project }) : undefined;
      const objection = reviewerObjection(named, fields.reviewer);
      if (objection) throw objection;
      return rowOf(await call('task.create', { ...fields, idempotencyKey: key && `mcp:${key}` }));
    },
  ),

  kanban_list: served(
    'read',
    'List tasks.',
    z.strictObject(kanbanTools.kanban_list.parameters.pick({ status: true, assignee: true }).shape),
    async ({ call }, filter) => (await call('task.list', filter)).map(rowOf),
  ),

  kanban_show: served(
    'read',
    'Show a task with its result, delivered files and comments.',
    z.strictObject({ task_id: id }),
    (host, { task_id }) => resultOf(host, task_id),
  ),

  kanban_wait: served(
    'read',
    'Wait until these tasks or goals finish, one needs the person, or the time is up. Then show them.',
    z.strictObject({
      task_ids: z.array(id).min(1).max(100),
      seconds: z.number().positive().max(3600).default(USUAL_WAIT_S),
    }),
    async (host, { task_ids, seconds }) => {
      await waitFor(host, task_ids, seconds);
      return Promise.all(task_ids.map((each) => resultOf(host, each)));
    },
  ),

  goal_create: served(
    'write',
    'Give the team a goal. Its lead plans the tasks and hands them out.',
    z.strictObject({
      text: z.string().trim().min(1),
      project,
      start: z.boolean().default(false).describe('Start at once. Otherwise the plan waits for the person'),
    }),
    async ({ call }, fields) => rowOf((await call('goal.create', fields)).task),
  ),

  goal_show: served(
    'read',
    'Show a goal with its result and its tasks.',
    z.strictObject({ goal_id: id }),
    async ({ call }, { goal_id }) => {
      const { phase, task, tasks } = await call('goal.show', { id: goal_id });
      return { ...rowOf(task), phase, tasks: tasks.map(rowOf) };
    },
  ),
};
