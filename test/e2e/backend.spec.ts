import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { done, shell } from '#test/support/turns.ts';
import { lacks } from '../backends/support/engines.ts';
import { SSHD, startSshd } from '../backends/support/sshd.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { terminalPane } from './support/terminal.ts';

const script: Script = ({ step, tools, messages }) => {
  if (step === 0) return shell('echo "home is $HOME" | tee where.txt');
  if (!JSON.stringify(tools).includes('kanban_complete')) return `It said: ${messages.at(-1)?.text}`;
  return done('Looked around.');
};

test.skip(lacks(SSHD), 'sshd is not installed');

test('an agent is put on SSH, works a task there, and its terminal opens there', async ({ launch }) => {
  const sshd = await startSshd();
  rmSync(sshd.at('known_hosts'));
  const { page, call } = await launch({ script, team: ['coder'] });
  const dialog = page.getByRole('dialog');
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const fill = async (label: string, text: string) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  };
  const openChat = () => page.getByRole('navigation').getByText('Coder').click();

  try {
    await test.step('the form is filled in, and Test asks about the new host', async () => {
      await openChat();
      await press('Agent settings');
      await page.getByRole('tab', { name: 'Where it works' }).click();
      await page.getByRole('combobox', { name: 'Runs on' }).click();
      await page.getByRole('option', { name: 'SSH' }).click();
      await expect(page.getByText('Another machine, with the rights')).toBeVisible();
      await press('Test');
      await expect(page.getByRole('alert')).toContainText('No SSH host is set');
      await fill('Configuration file', sshd.at('config'));
      await fill('Port', String(sshd.port));
      await fill('Key file', sshd.at('key'));
      await fill('Host', '127.0.0.1');
      await expect(page.getByRole('alert')).toBeHidden();
      await press('Test');
      await expect(dialog).toContainText('SHA256:');
      await press('Trust it');
      await expect(page.getByRole('status').filter({ hasText: sshd.at('far') })).toBeVisible();
      await expectAccessible(page);
    });

    await test.step('a task runs there, and its card says so', async () => {
      const { id } = await call('task.create', { title: 'Look around', assignee: 'coder' });
      await page.getByRole('navigation').getByText('Board').click();
      const card = page.getByRole('region', { name: 'Done' }).getByRole('group', { name: 'Look around' });
      await expect(card).toContainText('Looked around.');
      await expect(card).toContainText('SSH');
      const { task } = await call('task.show', { id });
      expect(readFileSync(join(task.workspace!, 'where.txt'), 'utf8')).toBe(`home is ${sshd.at('far')}\n`);
    });

    await test.step('its terminal is there too', async () => {
      const { screen, run, ready } = terminalPane(page);
      await openChat();
      await page.keyboard.press('Control+`');
      await ready();
      await run('echo "$((6*7)) at $HOME"');
      await expect(screen).toContainText(`42 at ${sshd.at('far')}`);
    });

    await test.step('the header moves one chat back to this computer', async () => {
      await press('Runs on 127.0.0.1');
      await expectAccessible(page);
      await page.getByRole('menuitem', { name: 'This computer' }).click();
      await page.getByRole('textbox', { name: /^Message/ }).fill('Where are you?');
      await page.getByRole('textbox', { name: /^Message/ }).press('Enter');
      await expect(page.getByText(/^It said: home is/)).not.toContainText(sshd.at('far'));
      await expect(page.getByRole('button', { name: 'Runs on This computer' })).toBeVisible();
    });
  } finally {
    sshd.stop();
  }
});
