// Where the sandbox cannot start, or is switched off.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { probeSandbox } from '#backends/sandbox/probe.ts';
import { asTold, folderWith, told } from '#test/support/folders.ts';
import { NO_SANDBOX, plantPerson } from '#test/support/sandbox.ts';
import { NO_APPROVALS, startTeam } from '#test/support/team.ts';

/** Puts a bubblewrap of this text first on the path. */
function withBubblewrap(script: string) {
  const folder = folderWith({ bwrap: `#!/bin/sh\n${script}` });
  chmodSync(join(folder, 'bwrap'), 0o755);
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
}

const REFUSING = 'echo "bwrap: No permissions to create new namespace" >&2; exit 1';

describe.skipIf(process.platform !== 'linux')('a sandbox that cannot start', () => {
  test('is not trusted because its program succeeds', async () => {
    withBubblewrap('while [ "$1" != /bin/sh ]; do shift; done; exec "$@"');
    expect(await probeSandbox()).toMatchObject({
      ok: false,
      cause: { en: expect.stringContaining('The walls do not hold') },
    });
  });

  test('names the line that installs it', async () => {
    vi.stubEnv('PATH', folderWith({ dnf: '' }));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await probeSandbox()).toMatchObject({ ok: false, fix: 'sudo dnf install bubblewrap' });
  });

  test('leaves `auto` with the approvals of an unconfined run, and marks the run', async () => {
    withBubblewrap(REFUSING);
    const { create, until } = await startTeam(asTold);
    expect((await until(await create(told('true')), 'done')).runs).toMatchObject([{ unsandboxed: true }]);
    const { task } = await until(await create(told('mkdir notes; rm -r notes')), 'blocked');
    expect(task.waiting?.message).toContain('rm -r notes');
  });

  test('keeps a run from starting when it is required, and says why', async () => {
    withBubblewrap(REFUSING);
    const { create, until, chat, requests } = await startTeam(asTold, {
      config: { default: 'terminal: { sandbox: true }' },
    });
    const cause = /The sandbox cannot start.*No permissions/;
    expect((await until(await create(told('true')), 'blocked')).task.waiting?.message).toMatch(cause);
    expect(JSON.stringify(await chat('Hello.'))).toMatch(cause);
    expect(requests).toEqual([]);
  });
});

test.skipIf(NO_SANDBOX).for([
  ['', 'inside'],
  ['terminal: { sandbox: false }', 'outside'],
  [NO_APPROVALS, 'outside'],
])('with the settings "%s" a command runs %s, and its run is not marked', async ([config, side]) => {
  const person = plantPerson();
  const { create, until } = await startTeam(asTold, { config: { ada: config! } });
  const { runs } = await until(
    await create(told(`[ -e ${person}/.ssh/id_ed25519 ] && echo outside || echo inside`)),
    'done',
  );
  expect(runs).toMatchObject([{ summary: side, unsandboxed: false }]);
});
