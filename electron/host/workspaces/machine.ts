// The machine that holds a task's files: this one, or the far side of an agent's backend.
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { openBackend } from '#backends/index.ts';
import { baseEnvironment } from '#backends/local/environment.ts';
import { quote } from '#backends/shell/quote.ts';
import { backendSpec } from '../backends/spec.ts';
import type { Host } from '../host.ts';
import type { Profiles } from '../profiles/profiles.ts';
import { farFolder } from './far-folder.ts';
import { farShell, LONGEST_COMMAND_MS } from './far-shell.ts';
import type { Folder } from './folder.ts';
import { FAR_ROOT, taskFolder } from './layout.ts';
import { localFolder } from './local-folder.ts';
import { filesAt, type Station } from './station.ts';

export interface Machine {
  far: boolean;
  /** Where Troupe keeps this task's own folder there. */
  ownFolder(): Promise<string>;
  /** Fills in a far machine's `~`. */
  resolve(path: string): Promise<string>;
  folder(root: string): Folder;
  hasFolder(path: string): Promise<boolean>;
  /** Runs a program that is on the machine's path. The output is its stdout, or its complaint when it fails. */
  run(program: string, ...args: string[]): Promise<{ ok: boolean; output: string }>;
  close(): Promise<void>;
}

export const thisMachine = (home: string, task: string): Machine => ({
  far: false,
  ownFolder: async () => taskFolder(home, 'workspaces', task),
  resolve: async (path) => path,
  folder: (root) => localFolder(home, root),
  hasFolder: async (path) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false,
  run: (program, ...args) =>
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
    }),
  close: async () => {},
});

/** It shares the sandbox of the task's run, and so keeps that alive until it is closed. */
function farMachine(profiles: Profiles, { profile, settings }: NonNullable<Station>, task: string): Machine {
  const backend = openBackend(
    backendSpec(profiles, profile, { settings, workspace: FAR_ROOT, work: task }),
    null,
  );
  const { execute, ...shell } = farShell(backend, profile);
  return {
    far: true,
    ownFolder: () => backend.resolve(`${FAR_ROOT}/${task}`),
    resolve: (path) => backend.resolve(path),
    folder: (root) => farFolder(shell, root),
    hasFolder: async (path) => (await execute(`[ -d ${quote(path)} ]`)).ok,
    async run(...words) {
      const { ok, output } = await execute(words.map(quote).join(' '));
      return { ok, output: output.toString().trim() };
    },
    close: () => backend.close(),
  };
}

export const machineOf = ({ home, profiles }: Host, station: Station, task: string): Machine =>
  station && filesAt(station) === 'far' ? farMachine(profiles, station, task) : thisMachine(home, task);

export async function onMachine<T>(machine: Machine, work: (machine: Machine) => Promise<T>): Promise<T> {
  try {
    return await work(machine);
  } finally {
    await machine.close();
  }
}
