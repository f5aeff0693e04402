import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { done, inTurn, lastText, shell } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { gitIn } from './support/git.ts';

const CART = Array.from({ length: 40 }, (_, at) => `export const price${at + 1} = ${at + 1};\n`).join('');
const SERVER = "require('http').createServer((_, answer) => answer.end('Shop')).listen(process.env.PORT);";

const script = inTurn(
  shell(String.raw`sed -i 's/= 20;/= 19.99;/' src/cart.ts; printf '\0' > logo.png; mv server.js serve.js`),
  done('The price is lower.'),
  shell("echo '// In cents.' > src/money.ts"),
  done('Noted.'),
);

test('work is read, commented on, sent back, read again, tried, pushed and merged', async ({
  launch,
  folder,
}) => {
  const [path, bare] = [join(folder, 'shop'), join(folder, 'remote')];
  const git = gitIn(path);
  mkdirSync(join(path, 'src'), { recursive: true });
  writeFileSync(join(path, 'src/cart.ts'), CART);
  writeFileSync(join(path, 'server.js'), SERVER);
  git('add', '.');
  git('commit', '--quiet', '--message', 'Shop');
  git('init', '--quiet', '--bare', bare);
  git('remote', 'add', 'origin', bare);

  const first = await launch({ script, team: ['coder'] });
  await first.call('project.add', { path, dev: 'node serve.js', setup: null, checks: ['true'] });
  const { id } = await first.call('task.create', {
    title: 'Lower the price',
    assignee: 'coder',
    project: 'shop',
    reviewer: 'me',
  });

  await test.step('from the Inbox, with the mouse and the keyboard', async () => {
    const { page } = first;
    await page.getByRole('navigation').getByText('Inbox').click();
    await page.getByRole('button', { name: 'Review changes' }).click();
    await expect(page.getByRole('group', { name: 'logo.png' })).toContainText('not a text file');
    await expect(page.getByRole('group', { name: 'serve.js' })).toContainText('server.js →');
    await expect(page.locator('[data-line] span[style]', { hasText: '19.99' }).first()).toBeVisible();

    await page.keyboard.press('n');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Shift+ArrowDown');
    await page.keyboard.press('c');
    await expect(page.getByLabel('Comment on lines 20–21')).toBeFocused();
    await page.keyboard.type('Keep cents whole.\n');

    await page.locator('[data-expand-button]:visible').first().click();
    await page.locator('[data-line]', { hasText: 'price2 =' }).hover();
    await page.locator('[data-utility-button]').click();
    await page.getByLabel('Comment on line 2', { exact: true }).fill('And this.');
    await expectAccessible(page);
    await first.app.close();
  });

  const { page, model } = await launch();
  await test.step('the drafts outlive the app, and go as one request', async () => {
    await page.getByRole('button', { name: 'Request changes · 2' }).click();
    await page.getByRole('button', { name: 'Send to the agent' }).click();
    await expect.poll(() => model.requests.length).toBe(4);
    expect(lastText(model.requests[2]!)).toContain(
      '### `src/cart.ts:2`\n\n```\nexport const price2 = 2;\n```\n\nAnd this.\n\n' +
        '### `src/cart.ts:20-21`\n\n```\nexport const price20 = 19.99;\nexport const price21 = 21;\n```\n\nKeep cents whole.',
    );
  });

  await test.step('the next round can be read by itself', async () => {
    await page.getByRole('button', { name: 'Review changes' }).first().click();
    await page.getByRole('radio', { name: 'Since my review' }).click();
    await expect(page.getByRole('navigation', { name: 'Changed files' }).getByRole('button')).toHaveText([
      'src',
      'money.ts+1',
    ]);
  });

  await test.step('it is tried, pushed, approved and merged', async () => {
    await page.getByRole('button', { name: 'Run it' }).click();
    const url = await page.getByRole('link', { name: /localhost/ }).getAttribute('href');
    expect(await (await fetch(url!)).text()).toBe('Shop');
    await page.getByRole('button', { name: 'Stop' }).click();

    await page.getByRole('button', { name: 'Pull request' }).click();
    await page.getByRole('button', { name: 'Push', exact: true }).click();
    await expect(page.getByRole('button', { name: 'Push again' })).toBeEnabled();
    expect(git('ls-remote', 'origin')).toContain(`troupe/${id}`);

    await page.getByRole('button', { name: 'Approve' }).click();
    await page.getByRole('button', { name: 'Merge', exact: true }).click();
    await expect(page.getByText('Merged into main')).toBeVisible();
    expect(git('show', 'main:src/money.ts')).toBe('// In cents.\n');
  });
});
