// The machine that holds a task's files: this one, or the remote side of an agent's backend.
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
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
  run(program: string, ...args: string[]): Promise<{ ok: boolean; output: string }>;
  close(): Promise<void>;
}

export const runLocally =
  (home: string): Machine['run'] =>
  (program, ...args) =>
    new Promise((resolve) => {
      const options = {
        env: baseEnvironment(),
        cwd: dirname(home),
        timeout: LONGEST_COMMAND_MS,
        maxBuffer: Infinity,
      };
      execFile(program, args, options, (error, stdout, stderr) =>
        resolve({ ok: !error, output: (error ? stdout + stderr || error.message : stdout).trim() }),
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
  close: async () => {},
});

/** It shares the sandbox of the task's run, and so keeps that alive until it is closed. */
function remoteMachine(profiles: Profiles, { profile, settings }: AgentBackend, task: string): Machine {
  const backend = openBackend(
    backendSpec(profiles, { profile, settings, workspace: REMOTE_ROOT, work: task }),
    null,
  );
  const { execute, ...shell } = remoteShell(backend, profile);
  return {
    remote: true,
    ownFolder: () => backend.resolve(`${REMOTE_ROOT}/${task}`),
    resolve: (path) => backend.resolve(path),
    folder: (root) => remoteFolder(shell, root),
    hasFolder: async (path) => (await execute(`[ -d ${quote(path)} ]`)).ok,
    async run(...words) {
      const { ok, output } = await execute(words.map(quote).join(' '));
      return { ok, output: output.toString().trim() };
    },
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
