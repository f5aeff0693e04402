// The only test that calls a hosted model, and spends money. CONTRIBUTING.md says how to run it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keyNameOf, providers } from '#shared/providers.ts';
import { commandLine, temporaryFolder } from '#test/support/cli.ts';

const SMALL_MODELS: Record<string, string> = {
  openai: 'gpt-5-mini',
  anthropic: 'claude-haiku-4-5',
  openrouter: 'openai/gpt-5-mini',
  gemini: 'gemini-flash-latest',
};

const JOB = [
  ['researcher', 'Work out 1234 * 5678 with the terminal, and save only the result in product.txt.'],
  [
    'writer',
    'Read the product.txt that you were handed. Save one sentence with that number, in plain digits, as note.md.',
  ],
  [
    'reviewer',
    'Read the note.md that you were handed. Save the number in it, in plain digits, as checked.txt.',
  ],
] as const;

const provider = Object.keys(providers).find(
  (name) => providers[name]!.needsKey && process.env[keyNameOf(name)],
);
const model = process.env.TROUPE_LIVE_MODEL ?? SMALL_MODELS[provider ?? ''];

test('a real model works three chained tasks', { timeout: 600_000 }, async ({ skip }) => {
  if (!provider || !model) {
    const reason = `The live model test was skipped: set ${provider ? 'TROUPE_LIVE_MODEL' : 'a key such as OPENAI_API_KEY'} to run it.`;
    process.stderr.write(`${reason}\n`);
    return skip(reason);
  }
  const home = temporaryFolder();
  writeFileSync(join(home, 'config.yaml'), JSON.stringify({ model: { provider, default: model } }));
  const cli = commandLine(home);
  await cli.run(['secret', 'set', keyNameOf(provider)], { stdin: process.env[keyNameOf(provider)] });

  let id = '';
  for (const [assignee, title] of JOB) {
    await cli.run(['profile', 'create', assignee]);
    const parent = id ? ['--parent', id] : [];
    ({ id } = await cli.json<{ id: string }>(['kanban', 'create', title, '--assignee', assignee, ...parent]));
  }
  expect(await cli.run(['kanban', 'run'])).toMatchObject({ status: 0 });
  const { task } = await cli.json<{ task: { workspace: string } }>(['kanban', 'show', id]);
  expect(readFileSync(join(task.workspace, 'checked.txt'), 'utf8')).toContain('7006652');
});
