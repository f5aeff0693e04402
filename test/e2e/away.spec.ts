import type { Script } from '#host/edges/tour/scripted-model.ts';
import { calls, done } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { clickNewest, notifications, shownCount } from './support/dunst.ts';

const script: Script = ({ messages, step }) => {
  const brief = messages[0]?.text ?? '';
  if (brief.includes('Endless')) return { fault: 'hang' };
  if (step === 0) return calls('clarify', { question: 'In <b>which</b> tone?', choices: ['Warm', 'Dry'] });
  return done('Written.');
};

test('with its window closed the team works on, and calls the person back', async ({ launch }) => {
  test.skip(process.platform !== 'linux', 'Notifications are read from dunst.');
  const { app, page: first, call, desktop } = await launch({ script, team: ['writer'] });
  notifications();
  // Neither a tray's menu nor a native dialog can be reached from outside the main process.
  const native = await app.evaluateHandle(({ Tray, dialog }) => {
    const seen = { menu: null as Electron.Menu | null, asked: [] as string[] };
    const setContextMenu = Reflect.get(Tray.prototype, 'setContextMenu');
    Tray.prototype.setContextMenu = function (menu) {
      seen.menu = menu;
      setContextMenu.call(this, menu);
    };
    dialog.showMessageBox = async (options: unknown) => {
      seen.asked.push(Reflect.get(options as object, 'detail'));
      return { response: 1, checkboxChecked: false };
    };
    return seen;
  });
  const tray = () => native.evaluate(({ menu }) => menu?.items.map(({ label }) => label) ?? []);
  const isKeptAwake = () =>
    app.evaluate(({ powerSaveBlocker }) => [0, 1, 2, 3].some((id) => powerSaveBlocker.isStarted(id)));

  await call('board.pause', { paused: true });
  const task = await call('task.create', { title: 'Draft the post', assignee: 'writer' });
  await first.close();
  await expect.poll(tray).toContain('Resume Team');
  await native.evaluate(({ menu }) => menu!.items.find(({ label }) => label === 'Resume Team')!.click());

  await expect.poll(shownCount).toBe(1);
  expect(await tray()).toContain('Needs you: Draft the post');
  const reopened = app.waitForEvent('window');
  clickNewest();
  const page = await reopened;
  await expect(page).toHaveURL(new RegExp(task.id));

  await test.step('the question is answered in the inbox', async () => {
    await expect(page.locator('[data-agent=writer]').first()).toContainText('Needs you');
    await page.getByRole('button', { name: 'Inbox' }).click();
    await expect(page.getByRole('group', { name: 'Question' })).toContainText('In <b>which</b> tone?');
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Warm' }).click();
    await expect(page.getByText('Nothing needs you')).toBeVisible();
    await expect
      .poll(() => notifications()[0])
      .toEqual({ summary: 'Done: Draft the post', body: 'Written.' });
  });

  await test.step('running work keeps the computer awake, and makes quitting ask', async () => {
    await call('task.create', { title: 'Endless job', assignee: 'writer' });
    await expect(page.locator('[data-agent=writer]').first()).toContainText('Thinking');
    await expect.poll(tray).toContain('writer: Endless job');
    expect(await isKeptAwake()).toBe(true);
    await desktop('app.prefer', { keepAwake: false });
    await expect.poll(isKeptAwake).toBe(false);
    await desktop('app.quit', {});
    expect(await native.evaluate(({ asked }) => asked)).toEqual([expect.stringContaining('resumes')]);
  });
});
