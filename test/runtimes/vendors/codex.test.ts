import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { callsIn } from '../acp-team.ts';
import { conformance } from './conformance.ts';
import { cannotRun, codex, inOrder, inScript, vendorsHome } from './vendors.ts';

conformance(codex);

test.skipIf(cannotRun(codex))('no rule or setting of the person’s lets a command past the gate', async () => {
  const folder = folderWith({ 'notes.txt': 'mine' });
  const command = 'mv notes.txt moved.txt';
  const home = await vendorsHome(
    inOrder(inScript('exec_command', { cmd: command }), codex.shell(command), 'I could not.'),
    { ada: codex },
    { config: { ada: `terminal: { cwd: ${folder} }\napprovals: { deny: ["mv *"] }` } },
  );
  folderWith(
    { '.codex/rules/default.rules': 'prefix_rule(pattern=["mv"], decision="allow")' },
    process.env.HOME,
  );
  const team = await home.attach();
  await team.call('config.set', {
    profile: 'ada',
    values: {
      'runtime.env.CODEX_CONFIG': '{ "features": { "shell_tool": true }, "model_verbosity": "high" }',
    },
  });
  const { session } = await team.chat('Move my notes.');
  const { messages } = await team.call('session.show', { profile: 'ada', session: session.id });
  expect(callsIn(messages)).toMatchObject([{ subject: command, result: { isError: true } }]);
  expect(textsIn(folder)).toEqual({ 'notes.txt': 'mine' });
  expect(home.asked()[0]!.body).toMatchObject({ text: { verbosity: 'high' } });
});

test.skipIf(cannotRun(codex))(
  'it waits for Troupe’s tools on a machine that is slow to serve them',
  async () => {
    const bin = folderWith({ mkfifo: '#!/bin/sh\nsleep 2; command -p mkfifo "$@"' });
    chmodSync(join(bin, 'mkfifo'), 0o755);
    const home = await vendorsHome(inOrder(codex.troupe('kanban_complete', { summary: 'Done.' })), {
      ada: codex,
    });
    const team = await home.attach();
    await team.call('config.set', {
      profile: 'ada',
      values: { 'runtime.env.PATH': `${bin}:${process.env.PATH}`, 'terminal.readable': [bin] },
    });
    expect((await team.until(await team.create(), 'done')).runs).toHaveLength(1);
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
