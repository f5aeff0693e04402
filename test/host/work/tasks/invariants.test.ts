// Random commands, verdicts and crashes against the real board, with runs that act long after they went stale.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { closeHost, type Host, openHost } from '#host/app/host.ts';
import { handleRequest } from '#host/app/requests.ts';
import { moveTask } from '#host/state/board/moves.ts';
import { insertRun, isLive, markEnded, openRuns } from '#host/state/board/run-records.ts';
import { type TaskRow, readTask, unfinishedParentsOf } from '#host/state/board/tasks.ts';
import { createSession } from '#host/state/sessions/sessions.ts';
import { acceptWork } from '#host/work/tasks/completion.ts';
import { settleRun } from '#host/work/tasks/outcomes.ts';
import { cardTools } from '#host/work/tasks/tools.ts';
import { Refusal } from '#shared/refusal.ts';
import { terminalSettings } from '#shared/settings.ts';
import { canMove } from '#shared/transitions.ts';
import { temporaryFolder } from '#test/support/cli.ts';

const reason = { en: 'Crashed', zh: '崩溃' };
const PERSON = {
  promote: {},
  block: {},
  unblock: {},
  stop: {},
  complete: {},
  approve: {},
  requestChanges: { reason: 'No' },
  reopen: {},
  archive: {},
};

const some = fc.nat(5);
const command = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({ do: fc.constantFrom(...Object.keys(PERSON)), card: some, other: some }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      do: fc.constantFrom('assign', 'link', 'unlink', 'reviewer'),
      card: some,
      other: some,
    }),
  },
  {
    weight: 5,
    arbitrary: fc.record({ do: fc.constantFrom('start', 'start', 'reap'), card: some, other: some }),
  },
  {
    weight: 4,
    arbitrary: fc.record({
      do: fc.constantFrom('finish', 'finish', 'giveUp', 'sendBack', 'crash'),
      card: some,
      other: some,
    }),
  },
  { weight: 1, arbitrary: fc.record({ do: fc.constant('hostCrash'), card: some, other: some }) },
);

async function play(host: Host) {
  const call = (method: string, params: object) =>
    handleRequest(host, { id: crypto.randomUUID(), method, params });
  const ids = await Promise.all(
    [null, 'me', 'ada', null, 'default', null].map(
      async (reviewer, index) =>
        (
          (await call('task.create', {
            title: 'Job',
            assignee: 'ada',
            reviewer,
            triage: index === 5,
          })) as TaskRow
        ).id,
    ),
  );
  const conversation = createSession(host.sessions.of('ada'), { title: 'Job', source: 'task', task: null });
  const runs: { id: number; task: string; profile: string; role: TaskRow['stage'] }[] = [];
  const snapshot = () => JSON.stringify(ids.map((id) => readTask(host.board, id)));

  async function asRun(pick: number, act: (context: never, run: (typeof runs)[number]) => unknown) {
    const run = runs.at(-1 - (pick % runs.length));
    if (!run) return;
    const owner = { claim: { task: run.task, run: run.id, role: run.role } };
    const before = isLive(host.board, run.id) ? undefined : snapshot();
    try {
      await act({ host, run: { owner, conversation }, key: crypto.randomUUID() } as never, run);
    } finally {
      expect(before && snapshot(), 'a stale run changed a card').toBe(before);
    }
  }

  const actions: Record<string, (id: string, other: number) => unknown> = {
    ...Object.fromEntries(
      Object.entries(PERSON).map(([verb, params]) => [
        verb,
        (id: string) => call(`task.${verb}`, { id, ...params }),
      ]),
    ),
    assign: (id, other) => call('task.assign', { id, assignee: ['ada', 'default', null][other % 3] }),
    reviewer: (id, other) => call('task.edit', { id, reviewer: ['ada', 'me', null][other % 3] }),
    link: (child, other) => call('task.link', { child, parent: ids[other] }),
    unlink: (child, other) => call('task.unlink', { child, parent: ids[other] }),
    start(task) {
      const { status, agent, stage: role } = readTask(host.board, task);
      if (!canMove(status, 'start') || !agent || agent === 'me') return;
      if (openRuns(host.board).some((run) => run.task === task)) return;
      moveTask(host.board, task, 'start', { actor: agent });
      const run = { task, profile: agent, role, session: conversation.session, pid: null, scope: 'none' };
      runs.push({ ...run, id: insertRun(host.board, { ...run, terminal: terminalSettings.parse({}) }) });
    },
    reap: () =>
      openRuns(host.board)
        .filter(({ id }) => !isLive(host.board, id))
        .forEach((run) => markEnded(host.board, run)),
    finish: (_, pick) => asRun(pick, (context) => acceptWork(context, { summary: 'Done' })),
    giveUp: (_, pick) => asRun(pick, (context) => cardTools.kanban_block(context, { reason: 'Stuck' })),
    sendBack: (_, pick) =>
      asRun(pick, (context) => cardTools.kanban_request_changes(context, { reason: 'No' })),
    crash: (_, pick) => asRun(pick, (_context, run) => settleRun(host, run, { kind: 'crashed', reason })),
    hostCrash: () => openRuns(host.board).forEach((run) => settleRun(host, run, { kind: 'halted' })),
  };

  function expectInOrder(id: string) {
    const { status, stage, reviewer, completedAt } = readTask(host.board, id);
    const live = runs.filter((run) => run.task === id && isLive(host.board, run.id));
    const waits = unfinishedParentsOf(host.board, id).length > 0;
    const isStranded =
      status === 'todo' && unfinishedParentsOf(host.board, id).some((it) => it.status === 'archived');
    const items = host.db.column('SELECT kind FROM inbox WHERE task = ? AND closed_at IS NULL', id);
    const broken = Object.entries({
      'one live run while running, else none': live.length === Number(status === 'running'),
      'no child before its parents': !waits || !['ready', 'running', 'review'].includes(status),
      'no card waits for nothing': waits || status !== 'todo',
      'done is completed': status === 'archived' || (status === 'done') === (completedAt !== null),
      'a review has a reviewer': status !== 'review' || (stage === 'review' && reviewer !== null),
      'the inbox follows the card':
        status === 'blocked' ||
        items.length === Number((status === 'review' && reviewer === 'me') || isStranded),
    }).filter(([, holds]) => !holds);
    expect(broken).toEqual([]);
  }

  return async ({ do: verb, card, other }: { do: string; card: number; other: number }) => {
    try {
      await actions[verb]!(ids[card]!, other);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    ids.forEach(expectInOrder);
  };
}

test('the board keeps its rules under any order of commands and crashes', async () => {
  const home = temporaryFolder();
  mkdirSync(join(home, 'profiles', 'ada'), { recursive: true });
  const host = openHost({ home, role: 'command', workerEntry: 'unused' }, () => {});
  host.db.run('PRAGMA synchronous = OFF');
  const property = fc.asyncProperty(fc.array(command, { minLength: 40, maxLength: 80 }), async (commands) => {
    const perform = await play(host);
    for (const next of commands) await perform(next);
  });
  await expect(
    fc.assert(property, { seed: 4, numRuns: 40 }).finally(() => closeHost(host)),
  ).resolves.toBeUndefined();
});
