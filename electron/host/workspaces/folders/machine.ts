// The machine that holds a task's files: this one, or the remote side of an agent's backend.
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { openBackend } from '#backends/index.ts';
import { baseEnvironment } from '#backends/local/environment.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { REMOTE_ROOT, taskFolder } from '#host/workspaces/layout.ts';
import { type AgentBackend, backendSpec, filesAt } from '#host/workspaces/targets/target.ts';
import { quote } from '#shared/text.ts';
import type { Folder } from './folder.ts';
import { localFolder } from './local-folder.ts';
import { remoteFolder } from './remote-folder.ts';
import { LONGEST_COMMAND_MS, remoteShell } from './remote-shell.ts';

export interface Machine {
  remote: boolean;
  /** Troupe's home, if this is its machine. */
  home?: string;
  /** Where Troupe keeps this task's own folder there. */
  ownFolder(): Promise<string>;
  /** Fills in a remote machine's `~`. */
  resolve(path: string): Promise<string>;
  folder(root: string): Folder;
  hasFolder(path: string): Promise<boolean>;
  /** Runs a program that is on the machine's path. The output is its stdout, or its complaint when it fails. */
  run(
    this: void,
    program: string,
    ...args: string[]
  ): Promise<{ ok: boolean; output: string; bytes: Buffer }>;
  /** `run`, with more variables. On this machine, `signal` ends the program. */
  runWith(env: Record<string, string>, signal?: AbortSignal): Machine['run'];
  /** What a folder holds. Nothing if it is missing. */
  namesIn(path: string): Promise<string[]>;
  rename(from: string, to: string): Promise<void>;
  /** Deletes files, or folders with all that they hold, if they are there. It follows no link. */
  remove(...paths: string[]): Promise<void>;
  close(): Promise<void>;
}

export const runLocally =
  (home: string, env?: Record<string, string>, signal?: AbortSignal): Machine['run'] =>
  (program, ...args) =>
    new Promise((resolve) => {
      const options = {
        env: { ...baseEnvironment(), ...env },
        cwd: dirname(home),
        timeout: LONGEST_COMMAND_MS,
        maxBuffer: Infinity,
        encoding: 'buffer',
        signal,
      } as const;
      execFile(program, args, options, (error, stdout, stderr) =>
        resolve({
          ok: !error,
          output: (error ? String(stdout) + String(stderr) || error.message : String(stdout)).trim(),
          bytes: stdout,
        }),
      );
    });

export const localMachine = (home: string, task: string): Machine => ({
  remote: false,
  home,
  ownFolder: async () => taskFolder(home, 'workspaces', task),
  resolve: async (path) => path,
  folder: (root) => localFolder(home, root),
  hasFolder: async (path) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false,
  run: runLocally(home),
  runWith: (env, signal) => runLocally(home, env, signal),
  namesIn: (path) =>
    readdir(path).catch((error: NodeJS.ErrnoException) =>
      /^ENO(ENT|TDIR)$/.test(error.code ?? '') ? [] : Promise.reject(error),
    ),
  rename,
  async remove(...paths) {
    for (const path of paths) await rm(path, { recursive: true, force: true });
  },
  close: async () => {},
});

/** It shares the sandbox of the task's run, and so keeps that alive until it is closed. */
function remoteMachine(profiles: Profiles, { profile, settings }: AgentBackend, task: string): Machine {
  const backend = openBackend(
    backendSpec(profiles, { profile, settings, workspace: REMOTE_ROOT, work: task }),
    null,
  );
  const { execute, ...shell } = remoteShell(backend, profile);
  const run: Machine['run'] = async (...words) => {
    const { ok, output } = await execute(words.map(quote).join(' '));
    return { ok, output: output.toString().trim(), bytes: output };
  };
  return {
    remote: true,
    ownFolder: () => backend.resolve(`${REMOTE_ROOT}/${task}`),
    resolve: (path) => backend.resolve(path),
    folder: (root) => remoteFolder(shell, root),
    hasFolder: async (path) => (await execute(`[ -d ${quote(path)} ]`)).ok,
    run,
    runWith:
      (env) =>
      (...words) =>
        run('env', ...Object.entries(env).map((pair) => pair.join('=')), ...words),
    async namesIn(path) {
      const listed = await shell.ask(`[ ! -d ${quote(path)} ] || ls -A ${quote(`${path}/`)}`);
      return String(listed).split('\n').slice(0, -1);
    },
    rename: async (from, to) => void (await shell.ask(`mv ${quote(from)} ${quote(to)}`)),
    remove: async (...paths) => void (await shell.ask(`rm -rf ${paths.map(quote).join(' ')}`)),
    close: () => backend.close(),
  };
}

export const machineOf = (
  { home, profiles }: WorkspacesContext,
  backend: AgentBackend | null,
  task: string,
): Machine =>
  backend && filesAt(backend) === 'remote'
    ? remoteMachine(profiles, backend, task)
    : localMachine(home, task);

export async function onMachine<T>(machine: Machine, work: (machine: Machine) => Promise<T>): Promise<T> {
  try {
    return await work(machine);
  } finally {
    await machine.close();
  }
}
