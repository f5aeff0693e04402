import { execFileSync } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Backend, JobOptions } from '#backends/backend.ts';
import { openBackend } from '#backends/index.ts';
import type { BackendSpec, ShellState } from '#shared/backend.ts';
import { backendKind } from '#shared/backends.ts';
import { terminalSettings } from '#shared/settings.ts';

/** A place for a backend to reach, which the tests have set up. */
export interface FarSide {
  /** Removed with it. */
  folder: string;
  settings: Record<string, unknown>;
  credentials?: Record<string, string>;
  sandbox?(scope: string): BackendSpec['sandbox'];
  /** Cuts every connection to it. Without this, the shell's own death stands for a drop. */
  drop?(): void | Promise<void>;
  stop(): void | Promise<void>;
}

export function specFor(far: FarSide, settings: Record<string, unknown> = {}): BackendSpec {
  const parsed = terminalSettings.parse({ ...far.settings, ...settings });
  const name = `work, "it's" ${randomInt(1e9)}`;
  const here = join(far.folder, 'work', name);
  mkdirSync(here, { recursive: true });
  const scope = `${randomUUID()}/s_1`;
  return {
    settings: parsed,
    workspace: backendKind(parsed.backend).files === 'remote' ? `~/${name}` : here,
    mounts: [{ path: join(far.folder, 'work'), writable: true }],
    credentials: far.credentials ?? {},
    owner: { home: far.folder, profile: 'ada', folder: far.folder, work: 't_1' },
    // The person's own start-up files stay out of the terminals.
    env: { GIVEN: 'at the start', ...(parsed.backend === 'local' && { HOME: far.folder }) },
    scope,
    sandbox: far.sandbox?.(scope),
  };
}

/** Closed after the test. */
export function opened(spec: BackendSpec, state: ShellState | null = null): Backend {
  const backend = openBackend(spec, state);
  onTestFinished(() => backend.close());
  return backend;
}

export function start(backend: Backend, command: string, options: Partial<JobOptions> = {}) {
  const chunks: Buffer[] = [];
  const job = backend.start(command, {
    mode: 'foreground',
    onOutput: (chunk) => chunks.push(chunk),
    ...options,
  });
  return { ...job, bytes: () => Buffer.concat(chunks), text: () => Buffer.concat(chunks).toString() };
}

export async function run(backend: Backend, command: string, options: Partial<JobOptions> = {}) {
  const job = start(backend, command, options);
  const end = await job.ended;
  return { code: end.kind === 'exited' ? end.code : null, text: job.text() };
}

export const say = async (backend: Backend, command: string): Promise<string> =>
  (await run(backend, command)).text;

/** A command that runs until it is killed, and that no other test uses. */
export const sleeper = (): string => `sleep 3${randomInt(100, 999)}.${randomInt(1e6, 1e7)}`;

export const countIn = (processes: string, command: string): number =>
  processes.split('\n').filter((line) => line.trim() === command).length;

export const countHere = (command: string): number =>
  countIn(execFileSync('ps', ['-axww', '-o', 'args='], { encoding: 'utf8', maxBuffer: Infinity }), command);
