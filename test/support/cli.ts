// Runs the built `troupe` command as a process of its own.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import xterm from '@xterm/headless';
import { spawn as spawnOnTerminal } from 'node-pty';
import { expect, onTestFinished } from 'vitest';
import { type Script, startScriptedModel } from '#host/edges/tour/scripted-model.ts';
import { NO_SANDBOX } from '#test/backends/support/engines.ts';

export const CLI = join(import.meta.dirname, '../../out/main/cli.js');
export const WORKER = join(CLI, '../worker.js');

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

interface Options {
  stdin?: string;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  ended: Promise<Outcome>;
}

/** On a computer with no sandbox, commands warn of that. Only the sandbox's own tests are about it. */
const withoutWarning = (stderr: string): string =>
  NO_SANDBOX ? stderr.replaceAll(/^The sandbox cannot start, so.*\n/gm, '') : stderr;

/** A folder that is removed after the test. */
export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'troupe-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** The command on one home, by default a new one. */
export function commandLine(home = join(temporaryFolder(), 'home')) {
  const environment = { ...process.env, ELECTRON_RUN_AS_NODE: '1', TROUPE_HOME: home };

  function start(args: string[], { stdin = '', env, cwd }: Options = {}): Running {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...environment, ...env } });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.stdin.on('error', () => {}).end(stdin);
    const ended = once(child, 'close').then(([status]) => ({
      status,
      stdout: output.stdout,
      stderr: withoutWarning(output.stderr),
    }));
    onTestFinished(async () => {
      child.kill();
      await ended;
    });
    return { child, output, ended };
  }

  const run = (args: string[], options?: Options): Promise<Outcome> => start(args, options).ended;

  /** Expects success with nothing on stderr, and returns stdout. */
  async function text(args: string[], options?: Options): Promise<string> {
    const { status, stdout, stderr } = await run(args, options);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return stdout;
  }

  const json = async <T = unknown>(args: string[], options?: Options): Promise<T> =>
    JSON.parse(await text(['--json', ...args], options));

  /** Expects this exit status, no output and one line on stderr, and returns that line. */
  async function refusal(args: string[], options?: Options & { status?: number }): Promise<string> {
    const outcome = await run(args, options);
    expect(outcome).toEqual({
      status: options?.status ?? 1,
      stdout: '',
      stderr: expect.stringMatching(/^.+\n$/),
    });
    return outcome.stderr.trim();
  }

  /** Runs it on a real terminal, whose screen can be read. */
  function onTerminal(args: string[]) {
    const size = { cols: 120, rows: 40 };
    const terminal = new xterm.Terminal({ ...size, allowProposedApi: true });
    const pty = spawnOnTerminal(process.execPath, [CLI, ...args], { ...size, env: environment });
    pty.onData((data) => terminal.write(data));
    const ended = new Promise<number>((resolve) => {
      pty.onExit(({ exitCode }) => terminal.write('', () => resolve(exitCode)));
    });
    onTestFinished(async () => {
      pty.kill();
      await ended;
    });
    const screen = (): string => {
      const { active } = terminal.buffer;
      const lines = Array.from({ length: active.length }, (_, row) =>
        active.getLine(row)?.translateToString(true),
      );
      return lines.join('\n').trimEnd();
    };
    return { type: (keys: string) => pty.write(keys), screen, ended };
  }

  return { home, environment, start, run, text, json, refusal, onTerminal };
}

/** The command on a new home, whose default agent has a scripted model. */
export async function commandLineWithModel(
  script: Script,
  options?: Parameters<typeof startScriptedModel>[1],
) {
  const model = await startScriptedModel(script, options);
  onTestFinished(() => model.close());
  const troupe = commandLine();
  mkdirSync(troupe.home);
  const config = {
    model: { provider: 'custom', default: 'scripted', base_url: model.url, api_key: '${KEY}' },
  };
  writeFileSync(join(troupe.home, 'config.yaml'), JSON.stringify(config));
  writeFileSync(join(troupe.home, '.env'), 'KEY=key-of-default\n', { mode: 0o600 });
  return { troupe, model };
}
