import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Task } from '#shared/board.ts';
import { commandLine, commandLineWithModel, temporaryFolder } from '#test/support/cli.ts';

test('a misspelt agent or board is refused by any verb, an agent with the nearest name', async () => {
  const troupe = commandLine();
  await troupe.text(['profile', 'create', 'writer']);

  expect(await troupe.refusal(['kanban', 'create', 'A', '--assignee', 'wrtier', '--json'])).toContain(
    'writer',
  );
  for (const line of ['-p wrtier kanban list', 'kanban create A -p wrtier', 'gateway run -p wrtier'])
    expect(await troupe.refusal(line.split(' '))).toContain('"writer"');
  expect(await troupe.refusal(['kanban', '--board', 'nowhere', 'watch'])).toContain('nowhere');
  expect(await troupe.json(['kanban', 'list'])).toEqual([]);
});

test('a cycle, an unknown id and an empty title are refused, and change nothing', async () => {
  const troupe = commandLine();
  const first = await troupe.json<Task>(['kanban', 'create', 'First']);
  const second = await troupe.json<Task>(['kanban', 'create', 'Second', '--parent', first.id]);

  expect(await troupe.refusal(['kanban', 'link', second.id, first.id])).toMatch(/cycle|circle|each other/);
  expect(await troupe.refusal(['kanban', 'create', 'Third', '--parent', 't_00000000'])).toContain(
    't_00000000',
  );
  expect(await troupe.refusal(['kanban', 'create', ' '])).toContain('title');
  expect(await troupe.refusal(['inbox', 'answer', 'nothing', 'Yes'])).toContain('nothing');
  expect(await troupe.refusal(['sessions', 'show', 'nothing'])).toContain('nothing');
  expect(await troupe.json(['kanban', 'list'])).toMatchObject([{ parents: [] }, { parents: [first.id] }]);
});

test('broken YAML is refused with its file and line, and is left as it is', async () => {
  const troupe = commandLine();
  const file = join(troupe.home, 'config.yaml');
  const broken = 'model:\n  default: one\n  default: two\n';
  mkdirSync(troupe.home);
  writeFileSync(file, broken);

  for (const args of [
    ['chat', '-q', 'Hello'],
    ['config', 'set', 'terminal.timeout', '5'],
  ]) {
    expect(await troupe.refusal(args)).toMatch(/config\.yaml\D+3\b/);
  }
  expect(readFileSync(file, 'utf8')).toBe(broken);
});

test('a wrong key gets one sentence, which does not repeat the key', async () => {
  const { troupe } = await commandLineWithModel(() => 'Hello', { keys: ['another'] });
  const sentence = await troupe.refusal(['chat', '-q', 'Hello', '--json']);
  expect(sentence).toMatch(/key/i);
  expect(sentence).not.toContain('key-of-default');
});

test('an unreachable model gets one sentence that names its address', async () => {
  const { troupe, model } = await commandLineWithModel(() => 'Hello');
  await model.close();
  expect(await troupe.refusal(['chat', '-q', 'Hello'])).toContain(new URL(model.url).host);
});

test('with no model, a chat says how to connect one', async () => {
  expect(await commandLine().refusal(['chat', '-q', 'Hello'])).toMatch(/no model/i);
});

test('a home that is a file is refused by name', async () => {
  const home = join(temporaryFolder(), 'notes.txt');
  writeFileSync(home, 'mine');
  expect(await commandLine(home).refusal(['kanban', 'list'])).toContain(home);
  expect(readFileSync(home, 'utf8')).toBe('mine');
});
