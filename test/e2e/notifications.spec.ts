import { done } from '#test/support/turns.ts';
import { expect, test } from './support/app.ts';

test('a notification that the system refuses bounces the Dock, and the Inbox says so', async ({ launch }) => {
  const { app, page, call, desktop } = await launch({ team: ['coder'], script: () => done() });
  // As macOS treats an unsigned app.
  const bounced = app.evaluate(({ app, Notification }) => {
    Notification.prototype.show = function (this: Electron.Notification) {
      this.emit('failed');
    };
    return new Promise((bounce) => Object.defineProperty(app, 'dock', { value: { bounce } }));
  });
  await desktop('window.main', { route: { screen: 'inbox' } });
  await call('task.create', { title: 'A job', assignee: 'coder' });

  expect(await bounced).toBe('critical');
  await expect(page.getByText('The system did not show a notification')).toBeVisible();
  await page.getByRole('button', { name: 'Turn notifications off' }).click();
  await expect(page.getByText('The system did not show a notification')).toBeHidden();
});
