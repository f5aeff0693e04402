import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { acpSettings } from '#test/support/acp-runtime.ts';
import { plantAdapter } from '#test/support/planted-adapter.ts';
import { agentOf, done, inTurn, lastText, shell } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { boardOf } from './support/board.ts';

test('somebody with a coding agent and no key signs in at first run, and chats', async ({
  launch,
  folder,
}) => {
  const person = join(folder, 'person');
  mkdirSync(join(person, '.codex'), { recursive: true });
  // The tests' agent lies in the checkout, which a sandbox may not show.
  writeFileSync(join(folder, 'home/config.yaml'), 'terminal: { sandbox: false }');
  const { page, model, call } = await launch({
    team: null,
    script: (request) => `Hello from ${request.model}.`,
    env: { HOME: person, XDG_CACHE_HOME: '' },
  });
  const { choose } = boardOf(page);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  plantAdapter(person, model.url);

  await button('Use Codex').click();
  await expect(page.getByText('Not signed in')).toBeVisible();
  await expect(button('Start')).toBeDisabled();
  await expectAccessible(page);
  await button('Sign in').click();
  await expect(page.locator('.xterm-rows')).toContainText('Paste the code');
  await page.keyboard.type('1234\n');
  await button('Start').click();

  await button('Add an agent').click();
  await page.getByLabel('Name', { exact: true }).fill('ada');
  await choose(page.getByLabel('Runs on'), 'Codex · found on this computer');
  await button('Add agent').click();
  await choose(page.getByRole('combobox', { name: 'Model' }), 'large');
  await expect.poll(async () => (await call('profile.show', { profile: 'ada' })).model).toBe('large');
  await expect(page.getByRole('region', { name: 'What holds with this runtime' })).toContainText(
    'The sandbox is off',
  );
  await expectAccessible(page);

  await button('Chat').click();
  await page
    .getByRole('main')
    .getByRole('textbox', { name: /^Message/ })
    .fill('Hi');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('main')).toContainText('Hello from large.');
});

test('a running task is dragged from Troupe’s loop to another runtime, and back', async ({ launch }) => {
  const think = { text: 'Thinking it over', fault: 'hang' } as const;
  const writer = inTurn(shell('echo second >> notes.txt'), think);
  const researcher = inTurn(shell('echo first > notes.txt'), (request) => {
    if (lastText(request).includes('first\nsecond')) return done('Both notes are there.');
    return request.raw.includes('yours again') ? shell('cat notes.txt') : think;
  });
  const { page, model, call } = await launch({
    team: ['researcher', 'writer'],
    script: (request) => (agentOf(request) === 'writer' ? writer : researcher)(request),
  });
  await call('config.set', { profile: 'writer', values: acpSettings(model.url, 'writer') });
  const { card, drag, show } = boardOf(page);
  const { id } = await call('task.create', { title: 'Notes', assignee: 'researcher' });
  const hasThought = (agent: string | undefined) =>
    expect.poll(() => model.requests.some((it) => agentOf(it) === agent && it.step === 1)).toBe(true);
  await show('Agents');

  await hasThought(undefined);
  await drag(card('Notes'), card('writer: Working'));
  await hasThought('writer');
  expect(model.requests.find((it) => agentOf(it) === 'writer')?.raw).toContain('echo first');
  await drag(card('Notes', card('writer: Working')), card('researcher: Working'));

  await expect.poll(async () => (await call('task.show', { id })).task.summary).toBe('Both notes are there.');
  expect(
    (await call('task.show', { id })).runs.map(({ profile, outcome }) => `${profile} ${outcome}`),
  ).toEqual(['researcher reassigned', 'writer reassigned', 'researcher completed']);
});
