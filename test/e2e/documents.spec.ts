import { once } from 'node:events';
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { lacksOffice } from '#test/documents/support/office.ts';
import { makeSamples } from '#test/documents/support/samples.ts';
import { accounts, deck, picture, report } from '#test/documents/support/sources.ts';
import { expect, test } from './support/app.ts';

const NAMES = ['report.docx', 'accounts.xlsx', 'deck.pptx', 'page.html', 'notes.md'];

test('a finished task leads with its files, and each is shown in the whole window', async ({ launch }) => {
  test.skip(lacksOffice, 'LibreOffice is not installed.');
  const folder = await makeSamples([
    [report, ['report.docx']],
    [accounts, ['accounts.xlsx']],
    [deck, ['deck.pptx']],
  ]);
  let connections = 0;
  const site = createServer().on('connection', () => connections++);
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  const files = {
    '图 1.png': picture(200, 100),
    'look.css': `h1 { color: rgb(0, 128, 0); background: url(${url}/css) }`,
    'notes.md': `# Notes\n\n![Chart](<图 1.png>) ![Far](${url}/md)`,
    'page.html': `<link rel="stylesheet" href="look.css"><link rel="preconnect" href="${url}">
      <meta http-equiv="refresh" content="0;url=${url}"><h1>Prices</h1><img alt="Chart" src="图 1.png"><img src="${url}/img">
      <iframe src="${url}"></iframe><a target="_self" href="${url}/link">Away</a><script>document.body.innerHTML = 'Ran'</script>`,
    'run.sh': 'true',
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  symlinkSync('run.sh', join(folder, 'disguised.pdf'));

  const args = { summary: `It is in ${folder}/report.docx.`, artifacts: NAMES };
  const { app, page, call, desktop } = await launch({
    script: ({ system }) => ({
      calls: [
        { name: 'kanban_complete', args: system.includes('"reviewer"') ? { summary: 'No chart.' } : args },
      ],
    }),
  });
  await call('task.create', {
    title: 'Report',
    assignee: 'writer',
    reviewer: 'reviewer',
    workspace: `dir:${folder}`,
  });
  await desktop('window.main', { route: { screen: 'inbox' } });
  const dialog = page.getByRole('dialog');
  const frame = dialog.frameLocator('iframe');
  const viewing = (name: string, look: () => Promise<void>) =>
    test.step(name, async () => {
      await page.getByRole('group', { name: 'Results' }).getByRole('button', { name }).click();
      await look();
      await dialog.getByRole('button', { name: 'Close' }).click();
    });

  await expect(page.getByText('It is in report.docx.')).toBeVisible();
  await expect(page.getByRole('note')).toHaveText('reviewer approved: No chart.');
  await viewing('report.docx', async () => {
    await expect(frame.getByRole('cell', { name: '华东' })).toBeVisible();
    await expect(frame.locator('img')).toHaveJSProperty('naturalWidth', 200);
    expect((await dialog.boundingBox())?.width).toBe(await page.evaluate('innerWidth'));
    await app.evaluate(({ shell }) => {
      shell.openPath = async (path) => (Reflect.set(globalThis, 'opened', path) ? '' : 'failed');
    });
    await dialog.getByRole('button', { name: 'Open', exact: true }).click();
    await expect
      .poll(() => app.evaluate(() => Reflect.get(globalThis, 'opened')))
      .toBe(join(folder, 'report.docx'));
  });
  await viewing('accounts.xlsx', async () => {
    await expect(dialog.getByRole('cell', { name: 'Sales 2024' })).toHaveAttribute('colspan', '2');
    await dialog.getByRole('button', { name: 'Rates (hidden)' }).click();
    await expect(dialog.getByRole('cell', { name: 'Secret rate' })).toBeVisible();
  });
  await viewing('deck.pptx', () => expect(dialog.getByText('Mention the budget 预算')).toBeVisible());
  await viewing('notes.md', () =>
    expect(dialog.getByRole('img', { name: 'Chart' })).toHaveJSProperty('naturalWidth', 200),
  );
  await viewing('page.html', async () => {
    await frame.getByText('Away').click();
    await expect(frame.getByRole('heading')).toHaveCSS('color', 'rgb(0, 128, 0)');
    await expect(frame.getByRole('img', { name: 'Chart' })).toHaveJSProperty('naturalWidth', 200);
    await expect(dialog.getByRole('button', { name: 'Open', exact: true })).toHaveCount(0);
  });
  for (const name of ['page.html', 'disguised.pdf'])
    await expect(desktop('path.open', { path: join(folder, name) })).rejects.toThrow('could run code');
  expect(connections).toBe(0);
  site.close();
  rmSync(folder, { recursive: true });
});
