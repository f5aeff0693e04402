import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '#test/support/folders.ts';
import { calls, done, inTurn, lastText, startTeam } from '#test/support/team.ts';

const remember = (content: string, target = 'memory') => calls('memory', { action: 'add', target, content });
const ada = { profile: 'ada', target: 'memory' } as const;

test('what a chat remembers reaches the next chat, and leaves its own prompt as it was', async () => {
  const { chat, call, requests } = await startTeam(inTurn(remember('Drinks 绿茶', 'user'), 'Noted.'));
  const { session } = await chat('I drink green tea.');
  expect(requests.map(({ system }) => system.includes('绿茶'))).toEqual([false, false]);
  const outdated = () => call('session.outdated', { profile: 'ada', session: session.id });
  expect(await outdated()).toEqual([]);

  await chat('Hello again.');
  expect(requests.at(-1)!.system).toContain('(9 of 1375 characters)\nDrinks 绿茶');
  const { files } = await call('memory.show', { profile: 'ada' });
  expect(files[1]!.entries).toMatchObject([
    { text: 'Drinks 绿茶', change: { session: session.id, task: null } },
  ]);

  await call('memory.add', { ...ada, text: 'Uses pnpm' });
  await call('profile.update', { profile: 'ada', persona: 'Someone else.' });
  await call('skill.enable', { profile: 'ada', name: 'debugging', enabled: false });
  expect(await outdated()).toEqual(['persona', 'memory', 'skills']);
  await chat('Still there?', { session: session.id });
  expect(requests.at(-1)!.system).toBe(requests[0]!.system);
});

test("a task's change is applied to the file as it is by then, and can be reverted alone", async () => {
  let file = '';
  const { create, until, call, folderOf } = await startTeam(
    inTurn(() => {
      writeFileSync(file, '\uFEFF# By hand\r\n\r\n- keep me\r\n§\r\nDeploys on Monday\r\n');
      return calls('memory', {
        action: 'replace',
        target: 'memory',
        old_text: 'Monday',
        content: 'Deploys on Friday',
      });
    }, done()),
  );
  file = join(folderOf('ada'), 'memories', 'MEMORY.md');
  folderWith({ 'memories/MEMORY.md': 'Deploys on Monday' }, folderOf('ada'));
  const task = await create({ title: 'Move the deploy' });
  await until(task, 'done');
  expect(readFileSync(file, 'utf8')).toBe('\uFEFF# By hand\r\n\r\n- keep me\r\n§\r\nDeploys on Friday\r\n');

  await call('memory.add', { ...ada, text: 'Later' });
  const { files, changes } = await call('memory.show', { profile: 'ada' });
  expect(files[0]!.entries.map(({ change }) => change && change.task)).toEqual([null, task, null]);
  const revert = { profile: 'ada', change: changes[1]!.id };
  await call('memory.revert', revert);
  expect(readFileSync(file, 'utf8')).toBe(
    '\uFEFF# By hand\r\n\r\n- keep me\r\n§\r\nDeploys on Monday\r\n§\r\nLater\r\n',
  );
  await expect(call('memory.revert', revert)).rejects.toThrow('changed again');
});

test('a full memory refuses more, shows the model what it holds, and may still shrink', async () => {
  const { chat, call, requests, folderOf } = await startTeam(inTurn(remember('One more'), 'Oh.'), {
    config: { ada: 'memory: { memory_char_limit: 20 }' },
  });
  folderWith({ 'memories/MEMORY.md': 'note one\n§\nnote two\n§\nnote three is past it' }, folderOf('ada'));
  await chat('Remember one more.');
  expect(requests[0]!.system).not.toContain('three');
  expect(lastText(requests[1]!)).toMatch(/its limit is 20[^]*note one/);

  await expect(call('memory.remove', { ...ada, match: 'note' })).rejects.toThrow('3 entries');
  await expect(call('memory.remove', { ...ada, match: 'four' })).rejects.toThrow('No entry');
  await expect(call('memory.add', { ...ada, text: 'a\n§\nb' })).rejects.toThrow('separates entries');
  await call('memory.remove', { ...ada, match: 'one' });
  expect((await call('memory.show', { profile: 'ada' })).files[0]).toMatchObject({ used: 32, limit: 20 });
});

test('the command line adds, removes and restores an entry', async () => {
  const { cli } = await startTeam(() => '');
  await cli.text(['-p', 'ada', 'memory', 'add', '--user', 'Lives in Lyon']);
  await cli.text(['-p', 'ada', 'memory', 'remove', '--user', 'Lyon']);
  await cli.text(['-p', 'ada', 'memory', 'revert', '2']);
  expect(await cli.text(['-p', 'ada', 'memory', 'list'])).toContain(
    '13 of 1375 characters\n  - Lives in Lyon  (you)',
  );
});

test('a revert takes back its own change, and no other entry with the same text', async () => {
  const { call } = await startTeam(() => '');
  const show = () => call('memory.show', { profile: 'ada' });
  const texts = async () => (await show()).files[0]!.entries.map(({ text }) => text);
  const revert = (change: number) => call('memory.revert', { profile: 'ada', change });
  for (const text of ['Tea', 'Coffee']) await call('memory.add', { ...ada, text });
  await call('memory.replace', { ...ada, match: 'Tea', text: 'Coffee' });
  await revert(3);
  expect(await texts()).toEqual(['Coffee', 'Tea']);

  await call('memory.remove', { ...ada, match: 'Coffee' });
  await call('memory.add', { ...ada, text: 'Coffee' });
  await expect(revert(2)).rejects.toThrow('changed again');
  await revert(1);
  expect(await texts()).toEqual(['Coffee']);
});
