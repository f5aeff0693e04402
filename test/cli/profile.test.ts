import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startScriptedModel } from '#host/edges/tour/scripted-model.ts';
import { commandLine } from '#test/support/cli.ts';

test('an agent is set up, copied, used, renamed and deleted, and calls its model with its own key', async () => {
  const model = await startScriptedModel(({ key }) => `You sent ${key}.`);
  onTestFinished(model.close);
  const { home, text, json } = commandLine();
  await text(['config', 'set', 'model', `{provider: custom, default: scripted, base_url: "${model.url}"}`]);
  await text(['secret', 'set', 'CUSTOM_API_KEY'], { stdin: '\uFEFFsk-first#1\r\n' });
  expect(statSync(join(home, '.env')).mode & 0o777).toBe(0o600);

  expect(await text(['profile', 'create', 'scout', '--description', 'Looks ahead'])).toContain(
    'Copied from default: model settings, CUSTOM_API_KEY.',
  );
  await text(['profile', 'use', 'scout']);
  await text(['profile', 'rename', 'scout', 'guide']);
  expect(await json(['profile', 'list'])).toMatchObject([
    { name: 'default', active: false },
    { name: 'guide', description: 'Looks ahead', active: true },
  ]);

  await text(['config', 'set', 'model.api_key', 'sk-literal']);
  expect(await text(['config', 'get', 'model.api_key'])).toBe('********\n');
  expect(await json(['chat', '-q', 'Hi'])).toMatchObject({ reply: expect.stringContaining('You sent') });
  await text(['-p', 'default', 'chat', '-q', 'Hi']);
  expect(model.requests.map(({ key }) => key)).toEqual(['sk-literal', 'sk-first#1']);

  await text(['config', 'set', 'kanban.max_in_progress', '2']);
  expect(readFileSync(join(home, 'config.yaml'), 'utf8')).toContain('max_in_progress: 2');

  const { trash } = await json<{ trash: string }>(['profile', 'delete', 'guide']);
  expect(existsSync(join(trash, 'state.db'))).toBe(true);
  expect(await json(['profile', 'show'])).toMatchObject({ name: 'default', secrets: ['CUSTOM_API_KEY'] });
});

test('bad input gets one sentence and changes nothing', async () => {
  const { home, refusal, run } = commandLine();
  expect(await refusal(['profile', 'create', '../Evil'])).toContain("cannot be an agent's name");
  expect(await refusal(['config', 'set', 'terminal.timeout', 'soon'])).toContain('expected number');
  expect(await refusal(['config', 'get', 'model.default'])).toContain('is not set');
  expect(await refusal(['secret', 'set', 'KEY'], { stdin: '\n' })).toContain('nothing was saved');
  expect(await refusal(['secret', 'set', 'KEY'], { stdin: 'x'.repeat(1e6) })).toContain('32768');
  expect(await refusal(['secret', 'set', 'KEY=sk-pasted'], { stdin: 'x' })).not.toContain('sk-pasted');
  expect(readFileSync(join(home, 'config.yaml'), 'utf8') + readFileSync(join(home, '.env'), 'utf8')).toBe('');

  writeFileSync(join(home, 'config.yaml'), 'model:\n\tdefault: x\n');
  expect(await refusal(['config', 'set', 'model.default', 'y'])).toContain('config.yaml, line 2');
  expect(await run(['profile', 'show'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('line 2'),
  });
});
