import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test as base, expect } from '#test/e2e/support/app.ts';
import { pickAlways } from '#test/e2e/support/dialogs.ts';
import { mountSmallDisk, NO_SMALL_DISK, type SmallDisk } from '#test/support/tmpfs.ts';

const test = base.extend<{ disk: SmallDisk }>({
  async disk({}, provide) {
    const disk = mountSmallDisk();
    await provide(disk);
    disk.unmount();
  },
});

test.skip(NO_SMALL_DISK, 'Only root can mount a small disk');

test('an export that does not fit says so, and leaves the earlier one', async ({ launch, disk }) => {
  const { app, page, call, desktop } = await launch({ team: ['coder'] });
  const { id } = await call('chat.send', { profile: 'coder', text: 'A long message. '.repeat(2000) });
  await call('chat.wait', { profile: 'coder', session: id });
  const file = join(disk.path, 'all.jsonl');
  writeFileSync(file, 'earlier');
  disk.leave(8192);
  await pickAlways(app, file);

  await desktop('window.main', { route: { screen: 'profile', profile: 'coder' } });
  await page.getByRole('button', { name: 'Export all' }).click();
  await page.getByRole('menuitem', { name: 'ShareGPT' }).click();
  await expect(page.getByText('The disk is full')).toBeVisible();
  expect(readdirSync(disk.path)).toEqual(['all.jsonl']);
  expect(readFileSync(file, 'utf8')).toBe('earlier');
});

test('preferences and the login item stay as they were', async ({ launch, folder, disk }) => {
  const files = {
    'home/desktop/preferences.json': '{ "theme": "dark" }',
    'home/desktop/windows.json': '{ "main": {}, "chats": [] }',
    'config/autostart/troupe.desktop': '[Desktop Entry]',
  };
  // Only these files are on the small disk, since Chromium keeps its own beside them.
  for (const [index, [path, text]] of Object.entries(files).entries()) {
    writeFileSync(join(disk.path, `${index}`), text);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(join(disk.path, `${index}`), join(folder, path));
  }
  disk.leave(0);
  const { desktop } = await launch({ team: ['coder'] });

  await desktop('window.chat', { profile: 'coder' });
  await expect(desktop('app.prefer', { theme: 'light' })).rejects.toThrow('The disk is full');
  await expect(desktop('app.prefer', { startAtLogin: true })).rejects.toThrow('The disk is full');
  expect(Object.keys(files).map((path) => readFileSync(join(folder, path), 'utf8'))).toEqual(
    Object.values(files),
  );
});
