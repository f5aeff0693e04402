import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { BackendSpec } from '#shared/backend.ts';
import type { Terminal, TerminalSize } from '../backend.ts';
import type { Channel, Transport } from '../transport.ts';
import { baseEnvironment } from './environment.ts';
import { localFiles } from './files.ts';
import { reaping } from './reaper.ts';
import { endScope } from './scope.ts';
import { windowsShell } from './windows.ts';

export const ownRipgrep = async (): Promise<string> => (await import('@vscode/ripgrep')).rgPath;

export async function localTransport(spec: BackendSpec): Promise<Transport> {
  const env = { ...baseEnvironment(), TROUPE_SCOPE: spec.scope };
  if (process.platform === 'win32') return windowsTransport(env);
  return {
    exec: (script) => spawnChannel('/bin/sh', ['-c', script], env),
    openTerminal: (script, size) => spawnTerminal('/bin/sh', ['-c', script], env, size),
    files: async () => localFiles,
    ripgrep: ownRipgrep,
    endScope,
    ...(spec.isLetOut && reaping(spawnChannel, env, spec.scope)),
  };
}

/** The shell's paths and processes are not Node's there, so the shell itself reads, searches and kills. */
function windowsTransport(env: Record<string, string>): Transport {
  const { program, args } = windowsShell();
  return {
    exec: (script) => spawnChannel(program, [...args, script], env),
    openTerminal: (script, size) => spawnTerminal(program, [...args, script], env, size),
  };
}

/** A channel to a local program, which may itself lead somewhere else. */
export async function spawnChannel(
  program: string,
  args: string[],
  env: Record<string, string>,
): Promise<Channel> {
  const child = spawn(program, args, {
    env,
    cwd: '/',
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const closed = new Promise<number | null>((resolve) => child.once('exit', resolve));
  await once(child, 'spawn');
  const { stdin, stdout, stderr } = child;
  return { stdin, stdout, stderr, closed, destroy: () => child.kill('SIGKILL') };
}

export async function spawnTerminal(
  program: string,
  args: string[],
  env: Record<string, string>,
  size: TerminalSize,
): Promise<Terminal> {
  const { spawn: spawnPty } = await import('node-pty');
  const pty = spawnPty(program, args, {
    name: 'xterm-256color',
    cols: size.columns,
    rows: size.rows,
    cwd: '/',
    env,
  });
  let open = true;
  pty.onExit(() => (open = false));
  return {
    write: (text) => pty.write(text),
    resize({ columns, rows }) {
      if (open) pty.resize(columns, rows);
    },
    pause: () => pty.pause(),
    resume: () => pty.resume(),
    onData: (listener) => pty.onData(listener),
    onExit: (listener) => pty.onExit(({ exitCode, signal }) => listener(signal ? 128 + signal : exitCode)),
    async close() {
      if (open) pty.kill();
    },
  };
}
