import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentOf, calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

test('three chained tasks are done by three profiles in three processes, each with its own key and persona', async () => {
  const team = await startTeam(
    inTurn(
      (request) => shell(`echo "$TROUPE_PROFILE" > ${agentOf(request)}.txt`),
      (request) => done(`${agentOf(request)} is through. ${'x'.repeat(9000)} The end.`),
    ),
    { agents: ['ada', 'bob', 'cy'] },
  );
  const first = await team.create({ assignee: 'ada' });
  const second = await team.create({ assignee: 'bob', parents: [first] });
  const third = await team.create({ assignee: 'cy', parents: [second] });
  await team.until(third, 'done');

  const cards = await Promise.all([first, second, third].map(team.show));
  expect(new Set(cards.map(({ runs }) => runs[0]!.pid)).size).toBe(3);
  for (const { task } of cards) {
    expect(readFileSync(join(task.workspace!, `${task.assignee}.txt`), 'utf8')).toBe(`${task.assignee}\n`);
  }
  expect(team.requests.map(agentOf)).toEqual(['ada', 'ada', 'bob', 'bob', 'cy', 'cy']);
  for (const request of team.requests)
    expect(request.system.match(/I am \w+/g)).toEqual([`I am ${agentOf(request)}`]);
  const brief = lastText(team.requests[2]!);
  expect(brief).toContain(cards[0]!.task.summary);
  expect(brief).toContain(join(cards[0]!.task.workspace!, 'ada.txt'));
});

test('a question parks the task, and the answer becomes the result of that same call', async () => {
  const team = await startTeam(
    inTurn(calls('clarify', { question: 'Which colour?' }), (request) => done(lastText(request))),
  );
  const id = await team.create();
  expect((await team.until(id, 'blocked')).task.waiting).toMatchObject({
    kind: 'person',
    message: expect.stringMatching(/^Which colour\?\nAnswer with `troupe inbox answer i_\w{8} TEXT`\.$/),
  });
  const [item] = await team.call('inbox.list', {});
  await team.call('inbox.answer', { id: item!.id, text: 'Green' });

  const { task, runs } = await team.until(id, 'done');
  expect(task.summary).toBe('Green');
  expect(runs.map(({ outcome }) => outcome)).toEqual(['parked', 'completed']);
  expect(team.requests).toHaveLength(2);
});

test('a chat keeps its shell between turns', async () => {
  const team = await startTeam(
    inTurn(shell('cd /tmp && export MOOD=calm'), 'Moved.', shell('echo "$PWD $MOOD"'), (request) =>
      lastText(request),
    ),
  );
  const { session } = await team.chat('Move');
  expect((await team.chat('Where?', { session: session.id })).reply).toContain('/tmp calm');
});
