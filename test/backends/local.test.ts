import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { liveProcesses } from '#backends/local/processes.ts';
import { windowsDrives, windowsShell } from '#backends/local/windows.ts';
import { shellPath } from '#backends/shell/paths.ts';
import { exportLines } from '#backends/shell/state.ts';
import { eventsSoFar } from '#host/workspaces/changes/watcher.ts';
import { newFolder } from '#test/backends/support/engines.ts';
import { opened, say, specFor } from '#test/backends/support/remote-side.ts';
import { conformance } from './support/conformance.ts';

describe('local', () => {
  const folder = newFolder();
  const stop = () => rmSync(folder, { recursive: true, force: true });
  afterAll(stop);
  const far = { folder, settings: {}, stop };
  conformance(() => far);

  test.each(['C', 'C.UTF-8'])('an export comes back as it was set, in the locale %s', async (locale) => {
    const backend = opened(specFor(far));
    const signs = fc.constantFrom(
      ...'\\"\'$`! \n\r\t\x01\x07\x1b\x7f0n=é中😀\u2028',
      '\ndeclare -x OTHER="a"\n',
    );
    const values = await fc.sample(fc.string({ unit: signs }), { numRuns: 200, seed: 1 });
    const exports = { ...Object.fromEntries(values.map((it, at) => [`V${at}`, it])), LC_ALL: locale };
    await say(backend, `${exportLines(exports)}; export NO_VALUE; set -o posix`);
    expect(backend.shellState()!.exports).toEqual(exports);
  });

  test('a command is not lost when the shell that waited for it has been killed', async () => {
    const spec = specFor(far);
    const backend = opened(spec);
    const own = () => liveProcesses().filter(({ scope }) => scope?.startsWith(spec.scope));
    // A job's scope is the longest: its conversation's two parts, then its backend's, its lane's and its own.
    const waiting = () => own().find(({ scope }) => scope!.split('/').length === 5);
    await say(backend, 'export KEPT=yes');
    await expect.poll(waiting).toBeDefined();
    const { pid } = waiting()!;
    expect(await say(backend, 'echo $$')).toBe(`${pid}\n`);

    await expect.poll(waiting).toBeDefined();
    process.kill(waiting()!.pid, 'SIGKILL');
    await expect.poll(own).toHaveLength(1);
    await eventsSoFar();
    expect(await say(backend, 'echo $KEPT')).toBe('yes\n');
  });
});

describe('on Windows', () => {
  const machine = (files: string[], wsl: boolean) => ({
    env: {
      PATH: String.raw`C:\Windows\System32;D:\Tools\Git\cmd`,
      PROGRAMFILES: String.raw`C:\Program Files`,
    },
    has: (path: string) => [String.raw`C:\Windows\System32\bash.exe`, ...files].includes(path),
    wslWorks: () => wsl,
  });

  test("Git's bash is found through git.exe, before WSL", () => {
    const withGit = machine(
      [String.raw`D:\Tools\Git\cmd\git.exe`, String.raw`D:\Tools\Git\bin\bash.exe`],
      true,
    );
    expect(windowsShell(withGit).program).toBe(String.raw`D:\Tools\Git\bin\bash.exe`);
    expect(shellPath(String.raw`C:\Users\a b\x`, windowsDrives(withGit))).toBe('/c/Users/a b/x');
  });

  test('WSL serves when there is no Git, and has the drives under /mnt', () => {
    expect(windowsShell(machine([], true)).program).toBe('wsl.exe');
    expect(shellPath('D:/work', windowsDrives(machine([], true)))).toBe('/mnt/d/work');
    expect(shellPath('/tmp/a\\b', '/mnt')).toBe('/tmp/a\\b');
  });

  test('with neither, the refusal says what to install', () => {
    expect(() => windowsShell(machine([], false))).toThrow(/Git for Windows.*wsl --install/);
  });
});
