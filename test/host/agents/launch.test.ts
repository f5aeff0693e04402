import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { launchOf } from '#host/agents/adapters/launch.ts';
import { adapterFolder } from '#host/agents/adapters/locate.ts';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { PRESETS } from '#shared/runtimes.ts';
import { folderWith } from '#test/support/folders.ts';
import { plantPerson } from '#test/support/sandbox.ts';

function launch(runtime: object, backend = 'local') {
  const home = folderWith({ 'config.yaml': JSON.stringify({ runtime }), '.env': 'KEY=secret\n' });
  const profiles = openProfiles(home, () => {});
  onTestFinished(() => profiles.close());
  return launchOf(profiles, 'default', backend);
}

test('an adapter and its children run with no Node on the PATH, and its commands are not turned into Node', () => {
  plantPerson();
  const root = `node_modules/${PRESETS.codex.package}`;
  const child = 'console.log(process.versions.node, process.env.ELECTRON_RUN_AS_NODE)';
  folderWith(
    {
      [`${root}/package.json`]: '{ "bin": { "codex-acp": "main.js" } }',
      [`${root}/main.js`]: `require('child_process').spawn(process.execPath, ['-e', '${child}'], { stdio: 'inherit' })`,
    },
    adapterFolder('codex'),
  );
  const { command, args, env } = launch({ name: 'codex' });
  expect(execFileSync(command, args, { env: { ...env, PATH: '/nowhere' }, encoding: 'utf8' })).toBe(
    `${process.versions.node} undefined\n`,
  );
});

test('a missing adapter is refused with the way to install it', () => {
  plantPerson();
  expect(() => launch({ name: 'claude' })).toThrow('troupe runtime install claude');
});

test('on another machine the program is the one on its PATH', () => {
  expect(launch({ name: 'gemini' }, 'ssh')).toEqual({ command: 'gemini', args: ['--acp'], env: {} });
});

test('a custom program gets the secrets that its settings name', () => {
  expect(launch({ name: 'custom', command: 'mine', args: [1], env: { TOKEN: '${KEY}' } })).toEqual({
    command: 'mine',
    args: ['1'],
    env: { TOKEN: 'secret' },
  });
});

test('a custom runtime with no program is refused', () => {
  expect(() => launch({ name: 'custom' })).toThrow('config set runtime.command');
});
