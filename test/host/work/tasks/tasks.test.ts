import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

test('a task’s brief has its parent’s whole summary, and the files that the parent did not name', async () => {
  const team = await startTeam(inTurn(shell('echo 42 > answer'), done(`${'x'.repeat(9000)} The end.`)));
  const parent = await team.create();
  await team.until(await team.create({ parents: [parent] }), 'done');

  const { task } = await team.show(parent);
  const brief = lastText(team.requests[2]!);
  expect(brief).toContain(task.summary);
  expect(brief).toContain(join(task.workspace!, 'answer'));
});

test('a question parks the task, and the answer becomes the result of that same call', async () => {
  const team = await startTeam(
    inTurn(calls('clarify', { question: 'Which colour?' }), (request) => done(lastText(request))),
  );
  const id = await team.create();
  expect((await team.until(id, 'blocked')).task.waiting).toMatchObject({
    kind: 'person',
    message: 'Which colour?',
    next: expect.stringMatching(/^Answer with `troupe inbox answer i_\w{8} TEXT`\.$/),
  });
  const [item] = await team.call('inbox.list', {});
  await team.call('inbox.answer', { id: item!.id, text: 'Green' });

  const { task, runs } = await team.until(id, 'done');
  expect(task.summary).toBe('Green');
  expect(runs.map(({ outcome }) => outcome)).toEqual(['parked', 'completed']);
  expect(team.requests).toHaveLength(2);
});
