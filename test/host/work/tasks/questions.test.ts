import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith } from '#test/support/folders.ts';
import { calls, done, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';

test('a task in review answers from its conversation, changes nothing, and stays as it is', async () => {
  const attempts = [shell('touch made'), done('Another result'), calls('read_file', { path: 'a.txt' })];
  const { create, until, show, call, cli, requests } = await startTeam(
    inTurn(done('I chose blue.'), { calls: attempts.flatMap((it) => it.calls) }, 'Because of the sky.'),
  );
  const folder = folderWith({ 'a.txt': 'The sky' });
  const id = await create({ workspace: `dir:${folder}`, reviewer: 'me' });
  const before = [await until(id, 'review'), await call('inbox.list', {})];

  expect(await cli.json(['kanban', 'ask', id, 'Why blue?'])).toEqual({ answer: 'Because of the sky.' });
  expect(requests[1]!.system).toBe(requests[0]!.system);
  expect(requests[1]!.raw).toContain('I chose blue.');
  expect(requests[2]!.messages.slice(-3).map(({ text }) => text)).toEqual(
    ['Not run', 'Not run', 'The sky'].map((text) => expect.stringContaining(text)),
  );
  expect(readdirSync(folder)).toEqual(['a.txt']);
  expect([await show(id), await call('inbox.list', {})]).toEqual(before);
});

test('an answer goes on after a restart, and gives way when the task is reopened', async () => {
  const team = await startTeam((request) => (lastText(request) === 'Why?' ? { fault: 'hang' } : done()));
  const id = await team.create();
  await team.until(id, 'done');
  await team.call('task.ask', { id, question: 'Why?' });
  await expect.poll(() => team.requests).toHaveLength(2);
  await team.close();
  const { call, until, create } = await team.attach();
  await expect.poll(() => team.requests).toHaveLength(3);

  await call('task.reopen', { id, note: 'Again.' });
  expect((await until(id, 'done')).runs).toHaveLength(2);
  const idea = await create({ triage: true });
  await expect(call('task.ask', { id: idea, question: 'Why?' })).rejects.toThrow('is not finished');
});
