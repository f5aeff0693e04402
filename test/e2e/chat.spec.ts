import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Script, Turn } from '#host/edges/tour/scripted-model.ts';
import { pickAlways } from '#test/e2e/support/dialogs.ts';
import { root } from '../../build/script.js';
import { expect, test, type Troupe } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { chatIn } from './support/chat.ts';

const profile = 'coder';
const call = (name: string, args: object) => ({ name, args });

const REPORT = `The **缓存。**很慢, see [the docs](https://example.invalid/docs) and [notes](notes.md).

| Stage | Time |
|---|---|
| Images | 212 s |

\`\`\`ts
const cacheDir = '.cache';
\`\`\`

![chart](//example.invalid/chart.png) <b>as typed</b>`;

const REPLIES: Record<string, Turn> = {
  'Why is the build slow?': {
    reasoning: 'Time it first.',
    calls: [
      call('terminal', { command: 'expr 200 + 12' }),
      call('todo', { todos: [{ content: 'Time it', status: 'completed' }, { content: 'Cache images' }] }),
      call('write_file', { path: 'config.ts', content: 'export const cache = true;\n' }),
    ],
  },
  'Ask me': { calls: [call('clarify', { question: 'Which site?', choices: ['Staging', 'Live'] })] },
  Ramble: { text: 'More and more.\n\n'.repeat(2000), pace: 10, fault: 'hang' },
};

const script: Script = ({ messages, tools }) => {
  const { text } = messages.at(-1)!;
  if (tools.length === 0) return 'The gist.';
  return REPLIES[text] ?? (text.startsWith('Created') ? REPORT : `Re: ${text}`);
};

/** Written straight into the history: 5,000 real turns would take minutes. */
const lengthen = ({ app, home }: Troupe, session: string) =>
  app.evaluate(
    (_, { from, file, session, text }) => {
      const Sqlite = process.getBuiltinModule('node:module').createRequire(from)('better-sqlite3');
      const db = new Sqlite(file);
      db.prepare(
        `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
         INSERT INTO messages (session, role, text, rest, created_at)
         SELECT ?, iif(i % 2, 'user', 'assistant'), 'Number ' || i || iif(i % 2, '', ?),
           iif(i % 2, '{"origin":"person"}', '{"reasoning":"","usage":null}'), 0 FROM n`,
      ).run(session, `\n\n${text}`);
      db.close();
    },
    {
      from: join(root, 'package.json'),
      file: join(home, 'profiles', profile, 'state.db'),
      session,
      text: REPORT,
    },
  );

test('a person chats with an agent', async ({ launch, folder }) => {
  const troupe = await launch({ script, team: [profile] });
  const { app, page, model } = troupe;
  const { composer, log, button, say, attach } = chatIn(page);
  const idle = () => expect(button('Stop')).toBeHidden();
  await page.locator(`[data-agent=${profile}]`).click();

  await test.step('Enter that confirms an input method’s candidate sends nothing', async () => {
    await composer.click();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Input.imeSetComposition', { text: 'huan', selectionStart: 4, selectionEnd: 4 });
    await devtools.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'Enter',
      windowsVirtualKeyCode: 229,
    });
    await devtools.send('Input.insertText', { text: '缓' });
    await expect(composer).toHaveValue('缓');
    expect(await troupe.call('session.list', { profile })).toEqual([]);
  });

  await test.step('a reply is Markdown that fetches nothing, and each call is a line that opens', async () => {
    await say('Why is the build slow?');
    await expect(log.getByRole('cell', { name: '212 s' })).toBeVisible();
    await expect(log.locator('strong')).toHaveText('缓存。');
    await expect(log.locator('.hljs-keyword')).toHaveText('const');
    await expect(log.getByRole('link')).toHaveText(['the docs']);
    await expect(log).toContainText('and notes notes.md.');
    await expect(log).toContainText('Image not loaded: chart //example.invalid/chart.png <b>as typed</b>');
    await expect(log.locator('img')).toHaveCount(0);
    await idle();
    await button('Copy code').click();
    await expect.poll(() => troupe.desktop('clipboard.read', {})).toBe("const cacheDir = '.cache';");

    await expect(log).not.toContainText('Time it first.');
    for (const line of [/^Reasoning/, /^Run expr 200/, /^Write config.ts/]) await button(line).click();
    await expect(log).toContainText(/Time it first.*212.*\+1 −0.*export const cache = true;/s);
    await button('1 of 2 done Cache images').click();
    await expect(page.getByRole('region', { name: 'To-dos' }).getByRole('listitem')).toHaveCount(2);
    await expectAccessible(page);
  });

  await test.step('a second window keeps step, and can answer the agent’s question', async () => {
    const opened = app.waitForEvent('window');
    await button('Open in its own window').click();
    const window = await opened;
    const second = chatIn(window);
    await expect(second.log).toContainText('212 s');
    await composer.fill('Ask me');
    await expect(second.composer).toHaveValue('Ask me');
    await attach('notes.txt');
    await second.button('Remove notes.txt').click();
    await expect(button('Remove notes.txt')).toBeHidden();
    await composer.press('Enter');
    await second.button('Staging').click();
    for (const each of [log, second.log]) await expect(each).toContainText('Re: Staging');
    await expect(button('Staging')).toBeHidden();
    await window.close();
    await idle();
  });

  await test.step('a message is edited and resent, on another model, with a dropped file and a pasted image', async () => {
    await say('/model large');
    await expect(button('Model: large')).toBeVisible();
    await button('Edit and resend').last().click();
    await expect(composer).toHaveValue('Ask me');
    await composer.evaluate(async (field) => {
      const { DataTransfer, DragEvent, ClipboardEvent, OffscreenCanvas } = field.ownerDocument.defaultView;
      const holding = (file: File) => {
        const transfer = new DataTransfer();
        transfer.items.add(file);
        return transfer;
      };
      const canvas = new OffscreenCanvas(3000, 300);
      canvas.getContext('2d');
      const picture = new File([await canvas.convertToBlob()], 'wide.png', { type: 'image/png' });
      field.dispatchEvent(new ClipboardEvent('paste', { bubbles: true, clipboardData: holding(picture) }));
      field.dispatchEvent(
        new DragEvent('drop', { bubbles: true, dataTransfer: holding(new File(['a,b'], 'times.csv')) }),
      );
    });
    await expect(button(/^Remove /)).toHaveCount(2);
    await say('See these');
    await expect(log).toContainText('Re: See these');
    await expect(log).not.toContainText('Staging');

    const { model: used, raw, messages } = model.requests.at(-1)!;
    expect(used).toBe('large');
    expect(raw).toContain('data:image/jpeg;base64,');
    expect(await readFile(messages.at(-1)!.text.split('Attached file: ')[1]!, 'utf8')).toBe('a,b');
    await idle();
  });

  await test.step('it is compacted, renamed, exported and made a task', async () => {
    await say('/comp');
    await expect(log).toContainText('Earlier messages were summarised');
    await say('/title Slow build');
    await expect(button('Slow build')).toBeVisible();

    const file = join(folder, 'chat.md');
    await pickAlways(app, file);
    await button('More').click();
    await page.getByRole('menuitem', { name: 'Export as Markdown' }).click();
    await expect.poll(() => readFile(file, 'utf8').catch(() => '')).toMatch(/^# Slow build.*212 s/s);

    await troupe.call('board.pause', { paused: true });
    await say('/task');
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^Create/ })
      .click();
    await expect
      .poll(() => troupe.call('task.list', {}))
      .toMatchObject([{ title: 'Slow build', assignee: profile, body: expect.stringContaining('212 s') }]);
  });

  await test.step('5,000 messages render only what is in view, and a draft outlives a reload', async () => {
    const [session] = await troupe.call('session.list', { profile, source: 'chat' });
    await troupe.desktop('window.main', { route: { screen: 'chat', profile, session: session!.id } });
    await composer.fill('Ramble');
    await attach('notes.txt');
    await expect(button('Remove notes.txt')).toBeVisible();
    await lengthen(troupe, session!.id);
    await page.reload();
    await expect(log.getByText('Number 5000')).toBeInViewport();
    await expect(composer).toHaveValue('Ramble');
    await button('Remove notes.txt').click();
    expect(await log.locator('[data-message]').count()).toBeLessThan(40);
  });

  await test.step('a stream is followed until the person scrolls up, and can be added to and stopped', async () => {
    await composer.press('Enter');
    const more = log.getByText('More and more.');
    await expect(more.nth(30)).toBeAttached();
    await expect(more.first()).not.toBeInViewport();
    await log.hover();
    await page.mouse.wheel(0, -100_000);
    await expect(button('Jump to the latest')).toBeVisible();
    await expect(more.nth((await more.count()) + 10)).toBeAttached();
    await expect(more.last()).not.toBeInViewport();

    await say('Enough');
    await expect(log.getByText('Waits for the agent’s next step')).toBeInViewport();
    await button('Stop').click();
    await button('Go on').click();
    await expect(log.getByText('Re: Enough')).toBeInViewport();
  });

  await test.step('search leads to the message, and a chat can be deleted', async () => {
    await button('New chat').click();
    await page.getByTitle('Conversations').click();
    await page.getByRole('searchbox').fill('缓存');
    await expect(button(/^Slow build.*缓存/)).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await expect(log.getByRole('cell', { name: '212 s' }).first()).toBeInViewport();
    await expect(log).toContainText('Why is the build slow?');

    await button('More').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await button('Delete').click();
    await expect(page.getByRole('region', { name: 'Next' })).toContainText('Slow build');
    expect(await troupe.call('session.list', { profile })).toEqual([]);
  });

  await test.step('a draft follows its agent to a new name', async () => {
    await composer.fill('Half a thought');
    await button('Agent settings').click();
    await page.getByLabel('Name', { exact: true }).fill('builder');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'builder' }).waitFor();
    await button('Chat').click();
    await expect(composer).toHaveValue('Half a thought');
  });
});
