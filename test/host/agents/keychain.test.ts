// Against a real GNOME Keyring, on a session bus of the test's own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lacks } from '#test/backends/support/engines.ts';
import { commandLineWithModel, temporaryFolder } from '#test/support/cli.ts';

function daemon(command: string, args: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(command, args, { env });
  const ended = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  return child;
}

/** A bus that starts no services by itself, so it has a keychain only once `unlock` is called. */
async function startBus() {
  const folder = temporaryFolder();
  const config = join(folder, 'bus.conf');
  writeFileSync(
    config,
    `<busconfig><listen>unix:path=${folder}/bus</listen><policy context="default">
     <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`,
  );
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/bus` };
  const own = { ...env, PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder };
  await once(daemon('dbus-daemon', [`--config-file=${config}`, '--print-address'], own).stdout, 'data');
  const unlock = () =>
    daemon('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], own).stdin.end(
      'password',
    );
  return { env, unlock };
}

test.runIf(process.platform === 'linux' && !lacks('dbus-daemon', 'gnome-keyring-daemon'))(
  'secrets move to the keychain and back, and stay where they are while there is none',
  async () => {
    const { env, unlock } = await startBus();
    const { troupe, model } = await commandLineWithModel(() => 'Hello.');
    const stored = (profile = '') => readFileSync(join(troupe.home, profile, '.env'), 'utf8');
    const move = ['secret', 'move', 'keychain'];
    expect(await troupe.refusal(move, { env })).toContain('no keychain');
    expect(stored()).toBe('KEY=key-of-default\n');

    unlock();
    await expect.poll(async () => (await troupe.run(move, { env })).stderr).toBe('');
    await troupe.text(['profile', 'create', 'copy'], { env });
    expect(stored()).toMatch(/^KEY=troupe-keychain:\S+\n$/);
    expect(stored('profiles/copy')).toMatch(/^KEY=troupe-keychain:\S+\n$/);

    await troupe.text(['secret', 'move', 'file'], { env });
    expect(stored()).toBe('KEY=key-of-default\n');
    await troupe.text(['-p', 'copy', 'chat', '-q', 'Hi'], { env });
    expect(model.requests[0]!.key).toBe('key-of-default');
  },
);

test.runIf(process.platform === 'linux' && !lacks('dbus-daemon', 'gnome-keyring-daemon'))(
  'a secret in the keychain is masked though its agent has not run',
  async () => {
    const { env, unlock } = await startBus();
    const { troupe, model } = await commandLineWithModel(() => 'Hello.');
    await troupe.text(['profile', 'create', 'idle']);
    await troupe.text(['-p', 'idle', 'secret', 'set', 'TOKEN'], { stdin: 'kept-in-the-keychain' });
    unlock();
    await expect
      .poll(async () => (await troupe.run(['-p', 'idle', 'secret', 'move', 'keychain'], { env })).stderr)
      .toBe('');
    await troupe.text(['chat', '-q', 'Is it kept-in-the-keychain?'], { env });
    expect(model.requests[0]!.messages).toMatchObject([{ text: 'Is it [secret:TOKEN]?' }]);
  },
);
