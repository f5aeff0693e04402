import { expect, test } from 'vitest';
import { done, startTeam } from '#test/support/team.ts';

async function stranded() {
  const team = await startTeam(() => done());
  const parent = await team.create({ title: 'Research', assignee: null });
  const child = await team.create({ assignee: null, parents: [parent] });
  await team.call('task.archive', { id: parent });
  const inbox = () => team.call('inbox.list', {});
  const answer = async (text: string) => team.call('inbox.answer', { id: (await inbox())[0]!.id, text });
  return { team, parent, child, inbox, answer };
}

test.each([
  ['Go on without it', ['archived', 'ready']],
  ['reopen it', ['ready', 'todo']],
  ['把这个也归档', ['archived', 'archived']],
])('the child of an archived parent asks in the Inbox, and takes the answer "%s"', async (text, statuses) => {
  const { team, parent, child, inbox, answer } = await stranded();
  expect(await inbox()).toMatchObject([{ task: child, message: expect.stringContaining('“Research”') }]);
  await expect(answer('perhaps')).rejects.toThrow('Answer with one of these');
  await answer(text);
  const shown = await Promise.all([parent, child].map(team.show));
  expect(shown.map(({ task }) => task.status)).toEqual(statuses);
  expect(await inbox()).toEqual([]);
});

test('the question comes for a later child too, and goes when the parent is reopened on the board', async () => {
  const { team, parent, child, inbox } = await stranded();
  const later = await team.create({ parents: [parent] });
  expect((await inbox()).map(({ task }) => task)).toEqual([child, later]);
  await team.call('task.reopen', { id: parent });
  expect(await inbox()).toEqual([]);
});
