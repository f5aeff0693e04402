import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { underSeatbelt } from '#backends/sandbox/seatbelt.ts';
import type { SandboxPolicy } from '#shared/sandbox.ts';
import { NO_SANDBOX } from '#test/support/sandbox.ts';
import { conformance } from './support/conformance.ts';
import { newFolder } from './support/engines.ts';

describe.skipIf(NO_SANDBOX)('bubblewrap', () => {
  const folder = newFolder();
  const stop = () => rmSync(folder, { recursive: true, force: true });
  afterAll(stop);
  const sandbox = (scope: string): SandboxPolicy => ({
    rules: [
      { path: '/run', access: 'none' },
      { path: join(folder, '..'), access: 'write' },
    ],
    network: true,
    env: {},
    program: 'bwrap',
    controlFolder: join(folder, scope),
  });
  conformance(() => ({ folder, settings: {}, sandbox, stop }), { hasTerminal: false });
});

// Seatbelt itself runs only on macOS. These read the profile that it would be given.
describe('the macOS profile', () => {
  const profileOf = (network: boolean) =>
    underSeatbelt(
      {
        rules: [
          { path: '/Users/me/.ssh', access: 'none' },
          { path: '/Users/me/app [1]', access: 'write' },
          { path: '/Users/me/app [1]/.git/config', access: 'read' },
        ],
        network,
        env: {},
        program: '/usr/bin/sandbox-exec',
        controlFolder: '',
      },
      'true',
    );

  test('takes each path as it stands', () => {
    const rules = profileOf(true).split(/\n(?=\()/);
    const has = (start: string, path: string) =>
      rules.some((rule) => rule.startsWith(start) && rule.includes(`(subpath "${path}")`));
    expect(has('(deny file-read*', '/Users/me/.ssh')).toBe(true);
    expect(has('(allow file-write*', '/Users/me/app [1]')).toBe(true);
    expect(has('(deny file-write*', '/Users/me/app [1]/.git/config')).toBe(true);
  });

  test('opens the network, but never every Unix socket', () => {
    const anywhere = '(allow network-outbound (remote ip "*:*"))';
    expect([true, false].map((network) => profileOf(network).includes(anywhere))).toEqual([true, false]);
    expect(profileOf(true)).not.toContain('(allow network*)');
  });
});
