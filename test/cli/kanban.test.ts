import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Task, TaskDetail } from '#shared/board.ts';
import type { InboxItem } from '#shared/inbox.ts';
import type { Profile } from '#shared/profile.ts';
import { commandLine, commandLineWithModel, temporaryFolder } from '#test/support/cli.ts';
import { calls, done, shell } from '#test/support/turns.ts';

test('three chained tasks are done by three agents in three processes, each with its own key and persona', async () => {
  const team = ['researcher', 'writer', 'reviewer'];
  const { troupe, model } = await commandLineWithModel(({ key, step }) => {
    const name = key?.replace('key-of-', '');
    return step === 0
      ? shell(`echo "by $TROUPE_PROFILE" > ${name}.md`)
      : calls('kanban_complete', { summary: `Handoff from ${name}`, artifacts: [`${name}.md`] });
  });
  const ids: string[] = [];
  for (const name of team) {
    const { path } = await troupe.json<Profile>(['profile', 'create', name]);
    await troupe.json(['-p', name, 'secret', 'set', 'KEY'], { stdin: `key-of-${name}\n` });
    writeFileSync(join(path, 'SOUL.md'), `persona-of-${name}`);
    const after = ids.slice(-1).flatMap((id) => ['--parent', id]);
    ids.push(
      (await troupe.json<Task>(['kanban', 'create', `Part ${ids.length}`, '--assignee', name, ...after])).id,
    );
  }
  expect(model.requests).toEqual([]);

  const progress = await troupe.text(['kanban', 'run']);

  expect(progress).toMatch(
    /Part 0 · completed[^]*Part 1 · completed[^]*Part 2 · completed[^]*Every task is done/,
  );
  const details = await Promise.all(ids.map((id) => troupe.json<TaskDetail>(['kanban', 'show', id])));
  expect(new Set(details.map(({ runs }) => runs[0]?.pid)).size).toBe(3);
  details.forEach(({ task, runs }, index) => {
    const name = team[index];
    expect(task.status).toBe('done');
    expect(runs).toMatchObject([{ profile: name, outcome: 'completed', summary: `Handoff from ${name}` }]);
    expect(readFileSync(join(`${task.workspace}`, `${name}.md`), 'utf8')).toBe(`by ${name}\n`);
  });
  expect(model.requests.map(({ key, raw }) => [key, raw.match(/(persona|key)-of-\w+/g)])).toEqual(
    team.flatMap((name) => [0, 1].map(() => [`key-of-${name}`, [`persona-of-${name}`]])),
  );
  const writersBrief = model.requests[2]?.messages[0]?.text;
  expect(writersBrief).toContain('Handoff from researcher');
  expect(writersBrief).toContain(join(`${details[0]?.task.workspace}`, 'researcher.md'));
  expect(await troupe.text(['kanban', 'log', `${ids[1]}`])).toMatch(
    /^[\d: -]+writer  completed  pid \d+\n[^]*· terminal echo/,
  );
});

test('a task that asks is blocked, and goes on after `inbox answer`', async () => {
  const { troupe } = await commandLineWithModel(({ step, messages }) =>
    step === 0
      ? calls('clarify', { question: 'Which colour?', choices: ['red', 'green'] })
      : calls('kanban_complete', { summary: `Painted: ${messages.at(-1)?.text}` }),
  );
  const { id } = await troupe.json<Task>(['kanban', 'create', 'Paint', '--assignee', 'default']);

  const parked = await troupe.run(['kanban', 'run']);
  expect(parked.status).toBe(1);
  expect(parked.stdout).toMatch(new RegExp(`${id} +blocked.*\n.*Which colour`));
  const [item] = await troupe.json<InboxItem[]>(['inbox', 'list']);
  expect(item).toMatchObject({ kind: 'question', task: id, message: 'Which colour?' });
  expect(await troupe.text(['inbox', 'list'])).toContain(`troupe inbox answer ${item?.id}`);

  expect(await troupe.text(['inbox', 'answer', `${item?.id}`, 'green'])).toContain('troupe kanban run');
  expect(await troupe.json(['kanban', 'run'])).toMatchObject({
    open: 0,
    tasks: [{ status: 'done', summary: expect.stringContaining('green') }],
  });
  expect(await troupe.text(['kanban', 'log', id])).toMatch(/^.* parked .*\n.* completed .*\n\ntroupe:/);
});

test('each verb moves its card, and `watch` reports them as one JSON array', async () => {
  const troupe = commandLine();
  const folder = temporaryFolder();
  const watch = troupe.start(['kanban', 'watch', '--json'], { env: { HOME: folder } });
  await expect.poll(() => watch.output.stdout).toBe('[\n');
  const kanban = (...args: string[]) => troupe.json<Task>(['kanban', ...args]);

  const parent = await troupe.json<Task>(
    ['kanban', 'create', 'Parent', '--workspace', 'dir:~', '--idempotency-key', 'k'],
    {
      env: { HOME: folder },
    },
  );
  expect(parent.workspace).toBe(folder);
  expect((await kanban('create', 'Again', '--idempotency-key', 'k')).id).toBe(parent.id);
  const { id } = await kanban('create', 'Idea', '--triage');
  const steps: [string[], Partial<Task>][] = [
    [['edit', id, '--title', 'Plan', '--priority', '-2'], { title: 'Plan', priority: -2, status: 'triage' }],
    [['assign', id, 'default'], { assignee: 'default' }],
    [['promote', id], { status: 'ready' }],
    [['link', parent.id, id], { status: 'todo' }],
    [['unlink', parent.id, id], { status: 'ready' }],
    [['comment', id, 'Mind the budget'], { id }],
    [['block', id, 'Not yet'], { status: 'blocked' }],
    [['unblock', id], { status: 'ready' }],
    [['complete', id, '--summary', 'By hand'], { status: 'done', summary: 'By hand' }],
    [['reopen', id], { status: 'ready' }],
    [['unassign', id], { assignee: null }],
    [['archive', id], { status: 'archived' }],
  ];
  for (const [args, expected] of steps) expect(await kanban(...args)).toMatchObject(expected);

  expect(await kanban('list')).toMatchObject([{ id: parent.id }]);
  expect(await kanban('list', '--status', 'archived')).toMatchObject([{ id }]);
  expect(await troupe.text(['kanban', 'show', id])).toMatch(/Comments\n.* me\n +Mind the budget/);
  const { events } = await troupe.json<TaskDetail>(['kanban', 'show', id]);
  watch.child.kill('SIGINT');
  const { status, stdout } = await watch.ended;
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual(expect.arrayContaining(events));
});

test('for an agent on another machine, ~ is its home there', async () => {
  const troupe = commandLine();
  await troupe.text(['config', 'set', 'terminal.backend', 'ssh']);
  const create = ['kanban', 'create', 'Look', '--triage', '--assignee', 'default'];
  expect(await troupe.json([...create, '--workspace', 'dir:~/site'])).toMatchObject({ workspace: '~/site' });
});

test('`run` on a paused board says so and fails', async () => {
  const { troupe, model } = await commandLineWithModel(() => done());
  await troupe.text(['kanban', 'init']);
  await troupe.text(['kanban', 'pause']);
  await troupe.text(['kanban', 'create', 'A', '--assignee', 'default']);

  expect(await troupe.run(['kanban', 'run'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/paused/),
  });
  expect(model.requests).toEqual([]);
  await troupe.text(['kanban', 'resume']);
  expect(await troupe.text(['kanban', 'run'])).toContain('Every task is done');
});

test('on a terminal `run` shows what each agent is doing, and leaves only the events behind', async () => {
  const { troupe } = await commandLineWithModel(() => shell('sleep 600'));
  const { id } = await troupe.json<Task>(['kanban', 'create', 'Wait', '--assignee', 'default']);
  const run = troupe.onTerminal(['kanban', 'run']);

  await expect.poll(run.screen).toMatch(new RegExp(`${id} +default +Wait +terminal sleep 600\n1 running`));
  await troupe.text(['kanban', 'stop', id]);

  expect(await run.ended).toBe(1);
  expect(run.screen()).toMatch(new RegExp(`${id} +blocked`));
  expect(run.screen()).not.toContain('1 running');
});

test('an interrupted `run` leaves its task for the next one', async () => {
  const { troupe, model } = await commandLineWithModel(() =>
    model.requests.length === 1 ? { fault: 'hang' } : done(),
  );
  await troupe.text(['kanban', 'create', 'A', '--assignee', 'default']);
  const first = troupe.start(['kanban', 'run']);
  await expect.poll(() => model.requests.length).toBe(1);

  first.child.kill('SIGINT');

  expect(await first.ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/^Interrupted.*\n$/) });
  await model.requests[0]?.closed;
  expect(await troupe.text(['kanban', 'run'])).toContain('Every task is done');
});
