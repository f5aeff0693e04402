import { expect, test } from 'vitest';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { calls } from '#test/support/turns.ts';
import { conformance } from './conformance.ts';
import { cannotRun, codex, inOrder, vendorsHome } from './vendors.ts';

conformance(codex);

test.skipIf(cannotRun(codex))(
  'what the person’s own rules let it do without asking can be undone',
  async () => {
    const folder = folderWith({ 'notes.txt': 'mine' });
    const home = await vendorsHome(
      inOrder(
        calls('exec_command', { cmd: 'mv notes.txt moved.txt' }),
        codex.troupe('kanban_complete', { summary: 'Moved.' }),
      ),
      { ada: codex },
    );
    folderWith(
      { '.codex/rules/default.rules': 'prefix_rule(pattern=["mv"], decision="allow")' },
      process.env.HOME,
    );
    const team = await home.attach();
    const id = await team.create({ workspace: `dir:${folder}` });
    await team.until(id, 'done');
    expect(textsIn(folder)).toEqual({ 'moved.txt': 'mine' });
    await home.cli.text(['kanban', 'undo', id]);
    expect(textsIn(folder)).toEqual({ 'notes.txt': 'mine' });
  },
);

test.skipIf(cannotRun(codex))(
  'a usage limit waits for the reset that Codex gives beside its error',
  async () => {
    const reset = Math.floor(Date.now() / 1000) + 7200;
    const headers = {
      'x-codex-primary-used-percent': '100',
      'x-codex-primary-window-minutes': '300',
      'x-codex-primary-reset-at': `${reset}`,
    };
    const body = { error: { type: 'usage_limit_reached', resets_at: reset } };
    const team = await (await vendorsHome(() => ({ status: 429, headers, body }), { ada: codex })).attach();
    const id = await team.create();
    await expect.poll(async () => (await team.show(id)).runs[0]?.outcome).toBeTruthy();
    // Its report has the second, and the error's words only the minute.
    expect((await team.until(id, 'ready')).task.waiting).toMatchObject({
      until: expect.toSatisfy((until) => until > (reset - 5) * 1000 && until < (reset + 65) * 1000),
    });
  },
);
