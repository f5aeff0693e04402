import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { repositoryWith } from '#test/support/folders.ts';
import { startPuppets } from '#test/support/puppet.ts';
import { agentOf, calls, done, inTurn, lastText, makeHome, startTeam } from '#test/support/team.ts';
import { madeIn, make, ownId, resultsIn, waitForAll } from './scripts.ts';

const agents = ['ada', 'bob'];
const pair =
  (ada: Script, bob: Script = () => done('Bob is through.')): Script =>
  (request) =>
    (agentOf(request) === 'ada' ? ada : bob)(request);

test('a task that waits for the tasks it made frees the only slot, and wakes with their handoffs', async () => {
  const home = await makeHome(
    pair(
      inTurn(
        make('One'),
        make('Two', { idempotency_key: 'two' }),
        make('Two again', { idempotency_key: 'two' }),
        waitForAll,
        (request) => done(lastText(request)),
      ),
    ),
    { agents, config: { default: 'kanban: { max_in_progress: 1 }' } },
  );
  writeFileSync(join(home.folderOf('bob'), 'profile.yaml'), 'description: Builds things.\n');
  const team = await home.attach();
  const id = await team.create();
  const { task, runs, parents } = await team.until(id, 'done');

  expect(task.summary!.match(/Handoff from .*\n\nBob is through\./g)).toHaveLength(2);
  expect([runs.map(({ outcome }) => outcome), parents]).toEqual([['waiting', 'completed'], []]);
  expect(await team.call('task.list', { assignee: 'bob' })).toMatchObject([
    { creator: id, createdBy: 'ada' },
    { creator: id, createdBy: 'ada' },
  ]);
  expect(home.requests[0]!.system).toContain('- bob: Builds things.');
});

test('waiting for itself or its own dependant is refused, and so is a misspelt teammate', async () => {
  const team = await startTeam(
    pair(
      inTurn(
        (request) => make('After me', { parents: [ownId(request)] }),
        waitForAll,
        (request) => calls('kanban_wait', { task_ids: [ownId(request)] }),
        make('Lost', { assignee: 'bbo' }),
        (request) => done(resultsIn(request).slice(1).join('\n')),
      ),
    ),
    { agents },
  );
  const { task } = await team.until(await team.create(), 'done');
  expect(task.summary).toMatch(
    /depends on your own task.*\nA task cannot wait for itself.\n.*The agents are: default, ada, bob/,
  );
});

test('a blocked task wakes its maker, who can answer and unblock it, but not one that the person stopped', async () => {
  const team = await startTeam(
    pair(
      inTurn(
        make('Ask'),
        waitForAll,
        (request) =>
          calls('kanban_comment', { task_id: madeIn(request)[0], body: `Re ${lastText(request)}: green.` }),
        (request) => calls('kanban_unblock', { task_id: madeIn(request)[0] }),
        () => calls('kanban_unblock', { task_id: held }),
        waitForAll,
        (request) => done(`${resultsIn(request)[4]} ${request.raw.includes('Handoff from')}`),
      ),
      inTurn(calls('kanban_block', { reason: 'Which colour?' }), (request) => done(lastText(request))),
    ),
    { agents },
  );
  const held: string = await team.create({ assignee: null });
  await team.call('task.block', { id: held });
  const { task } = await team.until(await team.create(), 'done');

  expect(task.summary).toBe(`Only the person can let ${held} go on. true`);
  const [asked] = await team.call('task.list', { assignee: 'bob' });
  expect(asked!.summary).toMatch(/is blocked: Ask\n\nWhich colour\?: green\./);
});

test('agents that keep making tasks for each other stop at the cap', async () => {
  const team = await startTeam(
    inTurn(make('More'), (request) => done(lastText(request))),
    {
      agents,
      config: { default: 'kanban: { max_cards: 2 }' },
    },
  );
  await team.create();
  await expect.poll(() => team.call('board.state', {})).toMatchObject({ open: 0 });
  const tasks = await team.call('task.list', {});
  expect(tasks).toHaveLength(3);
  expect(tasks.at(-1)!.summary).toContain('has had its 2 tasks');
});

test('a task made from a chat reports into it once, even when it ends under another host', async () => {
  const home = await makeHome(
    pair(inTurn(make('Errand'), calls('kanban_list'), lastText, (request) => `Heard: ${lastText(request)}`)),
    { agents },
  );
  const first = await home.attach('command');
  const { session, reply } = await first.chat('Have it done');
  expect(reply).toMatch(/^t_\w+ ready \(bob, [\d-]+\): Errand/);
  expect(home.requests[0]!.tools).not.toContain('kanban_wait');
  await first.close();

  const second = await home.attach();
  const address = { profile: 'ada', session: session.id };
  await expect
    .poll(async () => (await second.call('chat.wait', address)).reply)
    .toMatch(/^Heard: # Task \w+ is done: Errand.*Bob is through/s);
  const [errand] = await second.call('task.list', {});
  await second.call('task.archive', { id: errand!.id });
  await second.close();
  await (await home.attach()).chat('Thanks', address);
  expect(home.requests.at(-1)!.messages.filter(({ text }) => text.startsWith('# Task'))).toHaveLength(1);
});

test('two chats that send one key at once make one worktree task between them', async () => {
  const team = await startPuppets({ agents });
  await team.call('board.pause', { paused: true });
  await team.set({ 'approvals.mode': 'off' });
  const workspace = `worktree:${repositoryWith({ a: 'a' }).path}`;
  const args = { title: 'Once', assignee: 'bob', workspace, idempotency_key: 'once' };
  const results = await Promise.all([1, 2].map(() => team.chatOf().invoke('kanban_create', args)));
  const [task, ...others] = await team.call('task.list', {});
  expect([results.map(({ text }) => JSON.parse(text).id), others]).toEqual([[task!.id, task!.id], []]);
});
