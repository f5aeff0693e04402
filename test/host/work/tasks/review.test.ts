import { expect, test } from 'vitest';
import { agentOf, calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

const sendBack = calls('kanban_request_changes', { reason: 'Cite a source' });
const agents = ['ada', 'rex'];

test('a reviewer sees the work, sends it back and approves it; only then does the child start', async () => {
  const worker = inTurn(shell('echo text > essay.md'), done('Draft'), done('Draft with a source'));
  const reviewer = inTurn(sendBack, shell('cat essay.md'), (request) => done(`Read: ${lastText(request)}`));
  const team = await startTeam((request) => (agentOf(request) === 'ada' ? worker : reviewer)(request), {
    agents,
  });
  const id = await team.create({ reviewer: 'rex' });
  const child = await team.create({ parents: [id], assignee: null });

  const { task, runs, comments } = await team.until(id, 'done');
  expect(runs.map(({ profile, outcome }) => `${profile} ${outcome}`)).toEqual([
    'ada completed',
    'rex changes_requested',
    'ada completed',
    'rex completed',
  ]);
  expect(task).toMatchObject({ summary: 'Draft with a source', assignee: 'ada', reviewing: false });
  expect(comments.at(-1)!.body).toContain('Read: text');
  const [, , review, rework] = team.requests;
  expect(lastText(review!)).toMatch(/Draft[^]*essay\.md[^]*You are the reviewer/);
  expect(lastText(rework!)).toContain('Cite a source');
  expect([review, rework].map((it) => it!.tools.includes('kanban_request_changes'))).toEqual([true, false]);
  expect((await team.show(child)).events.at(-1)!.createdAt).toBeGreaterThanOrEqual(task.completedAt!);
});

test('when its rounds are used up, the person decides', async () => {
  const team = await startTeam((request) => (agentOf(request) === 'ada' ? done('Draft') : sendBack), {
    agents,
    config: { default: 'kanban: { review_limit: 1 }' },
  });
  const id = await team.create({ reviewer: 'rex' });
  expect((await team.until(id, 'blocked')).runs).toHaveLength(4);
  const [item] = await team.call('inbox.list', {});
  expect(item).toMatchObject({ kind: 'review', task: id, message: expect.stringContaining('Cite a source') });
  await team.call('inbox.approve', { id: item!.id });
  expect((await team.show(id)).task).toMatchObject({ status: 'done', summary: 'Draft' });
});

test('the person reviews from the command line', async () => {
  const { cli, createByCommand, until, call } = await startTeam(
    inTurn(done('Draft'), (request) => done(lastText(request))),
  );
  const id = await createByCommand('--reviewer', 'me', '--max-runtime', '1h30m');
  expect((await until(id, 'review')).task).toMatchObject({ maxRuntime: 5400, waiting: { kind: 'person' } });
  expect(await call('inbox.list', {})).toMatchObject([{ kind: 'review', message: 'Draft' }]);

  await cli.text(['kanban', 'request-changes', id, 'Shorter, please']);
  expect((await until(id, 'review')).task.summary).toContain('Shorter, please');
  expect(await cli.text(['kanban', 'approve', id])).toContain('is done');
  expect(await call('inbox.list', {})).toEqual([]);
  expect(await cli.refusal(['kanban', 'approve', id])).toContain('awaits no review');
});

test('a review can be handed to an agent, and a misspelt reviewer is refused', async () => {
  const team = await startTeam(() => done(), { agents });
  await expect(team.create({ reviewer: 'rez' })).rejects.toThrow('Did you mean "rex"?');
  const id = await team.create({ reviewer: 'me' });
  await team.until(id, 'review');
  await team.call('task.edit', { id, reviewer: 'rex' });
  expect((await team.until(id, 'done')).runs.at(-1)).toMatchObject({ profile: 'rex', role: 'review' });
  expect(await team.call('inbox.list', {})).toEqual([]);
});
