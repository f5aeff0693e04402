import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseYaml } from '#host/base/files/yaml-file.ts';
import { phraseOf } from '#shared/refusal.ts';
import { settings } from '#shared/settings.ts';
import { openHome } from '#test/support/open-home.ts';

test.each([
  ['terminal: {timeout: soon}', 'expected number', 'terminal.timeout：应为数字'],
  ['toolsets: 3', 'expected array', 'toolsets：应为列表'],
  ['budget: {task_cost: -1}', 'Too small', 'budget.task_cost：数值过小：期望>0'],
  ['secret_store: drawer', 'Invalid option', 'secret_store：无效选项'],
  ['a: 1\na: 2', 'must be unique', '同一个键出现了两次'],
  ['budget: {daily_cost: -1}', 'above 0, or none', 'budget.daily_cost：应为大于 0 的美元金额，或 none'],
  ['a: *gone', 'Unresolved alias', '有别名无法展开'],
])('the fault in %j is worded in each language', (text, en, zh) => {
  expect(parseYaml('config.yaml', text, settings)).toEqual({
    ok: false,
    error: { en: expect.stringContaining(en), zh: expect.stringContaining(zh) },
  });
});

test('bad input and a missing MCP program are refused with no English in the Chinese', async () => {
  const { call } = await openHome();
  const refused = (work: Promise<unknown>) => work.then(String, (error) => phraseOf(error).zh);
  const profile = 'default';
  expect(await refused(call('task.create', { title: '' }))).toBe('标题不能为空。');
  expect(await refused(call('profile.update', { profile, color: 'red' }))).toBe(
    '颜色无效：应为颜色，例如 "#4f46c8"。',
  );
  expect(await refused(call('config.set', { profile, values: { 'agent.max_turns': 'many' } }))).toBe(
    '设置无效（agent.max_turns：应为数字），未做任何更改。',
  );
  await call('config.set', { profile, values: { 'mcp_servers.notes.command': 'no-such-program' } });
  expect((await call('mcp.refresh', { profile, name: 'notes' })).problem?.zh).toBe(
    'MCP 服务器 notes 出错：找不到程序 no-such-program',
  );
});

test('a message that ends in a command names the app’s way first', () => {
  const lines = globSync('electron/{host,backends,worker}/**/*.ts').flatMap((file) =>
    readFileSync(file, 'utf8').split('\n'),
  );
  const commands = lines.filter((line) => /\. .*: troupe [a-z]/.test(line));
  expect(commands.length).toBeGreaterThan(10);
  expect(commands.filter((line) => !/, or (quit Troupe and )?run: troupe/.test(line))).toEqual([]);
});
