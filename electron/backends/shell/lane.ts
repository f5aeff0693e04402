import { randomBytes } from 'node:crypto';
import type { ShellState } from '#shared/backend.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Job, JobEnd } from '../backend.ts';
import type { Channel } from '../transport.ts';
import { markReader } from './marks.ts';
import {
  inputRequest,
  lanePrelude,
  runRequest,
  stopRequest,
  STRAYS_REQUEST,
  warmRequest,
  type JobScript,
} from './scripts.ts';
import { changedExports, parseEnvironment, type Environment } from './state.ts';

/** How long an exited command's output may stay open before it counts as held by something left running. */
const DRAIN_MS = 50;
/** How long a lane has to answer a stop, or to close. */
const PATIENCE_MS = 10_000;

/** A long-lived shell on the remote side that runs one job at a time. */
export interface Lane {
  /** The environment that its jobs start from. */
  environment: Environment;
  /** False while it has a job, or a job's leftovers can still write to it. */
  isIdle(): boolean;
  run(request: JobRequest): Job;
  /** Whether anything that one of its jobs started is still running. */
  hasProcesses(): Promise<boolean>;
  closed: Promise<unknown>;
  close(): Promise<void>;
}

export interface JobRequest extends JobScript {
  onOutput(chunk: Buffer): void;
  onState?(state: ShellState): void;
}

/** The job's directory could not be entered, so nothing ran. */
export class MissingFolder extends Error {}

/** Of one length, so that no scope is the start of another. */
export const uniqueId = (): string => randomBytes(6).toString('hex');

interface Occupant {
  id: string;
  onData(chunk: Buffer): void;
  onMark(word: string | undefined, detail: string | undefined): void;
  onLost(): void;
}

export async function openLane(channel: Channel, scope: string, env: Record<string, string>): Promise<Lane> {
  const token = uniqueId();
  const ready = Promise.withResolvers<Environment>();
  let occupant: Occupant | null = null;
  /** The job whose shell has been started ahead. */
  let waiting: string | undefined;
  let closing = false;
  const awaitingStrays: ((found: boolean) => void)[] = [];
  let reported: Buffer[] = [];
  const report = (): string => Buffer.concat(reported).toString();

  const onMark = ([id, word, detail]: string[]): void => {
    if (word === 'begin') reported = [];
    else if (word === 'ready') ready.resolve(parseEnvironment(report()));
    else if (word === 'strays') awaitingStrays.shift()?.(detail === 'yes');
    // It speaks before its time only when something has killed it.
    else if (id === waiting) waiting = undefined;
    else if (occupant && id === occupant.id) occupant.onMark(word, detail);
  };
  channel.stdout.on('data', markReader(token, { onMark, onData: (chunk) => occupant?.onData(chunk) }));
  channel.stderr.on('data', markReader(token, { onMark, onData: (chunk) => reported.push(chunk) }));
  // A failed write means that the channel is closing, which is handled next.
  channel.stdin.on('error', () => {});
  void channel.closed.then(() => {
    const said = report().includes('\0') ? '' : report().trim().slice(-500);
    ready.reject(new Refusal(`The backend's shell did not start. ${said}`, `后端的 shell 未能启动。${said}`));
    occupant?.onLost();
  });
  channel.stdin.write(lanePrelude(token, `${scope}/${uniqueId()}`, env));
  const environment = await ready.promise;

  function vacate(): void {
    occupant = null;
    waiting = uniqueId();
    if (!closing) channel.stdin.write(warmRequest(waiting));
  }

  function run(request: JobRequest): Job {
    // A job's input is opened before its shell starts.
    const id = (!request.hasInput && waiting) || uniqueId();
    const line = runRequest(id, request);
    waiting = undefined;
    const { promise: ended, resolve, reject } = Promise.withResolvers<JobEnd>();
    const heard = new Set<string | undefined>();
    let code: number | undefined;
    let phase: 'running' | 'stopping' | 'ended' = 'running';
    let timer: NodeJS.Timeout | undefined;

    const end = (outcome: JobEnd | Error): void => {
      phase = 'ended';
      clearTimeout(timer);
      if (outcome instanceof Error) reject(outcome);
      else resolve(outcome);
    };
    const exited = (): void =>
      end(heard.has('nowhere') ? new MissingFolder() : { kind: 'exited', code: code ?? 137 });

    occupant = {
      id,
      onData(chunk) {
        if (phase !== 'ended') request.onOutput(chunk);
      },
      onMark(word, detail) {
        heard.add(word);
        if (word === 'stopped') {
          vacate();
          end({ kind: 'stopped' });
        }
        if (phase === 'stopping' || word === 'stopped') return;
        if (word === 'exit') code = Number(detail);
        if (word === 'state' && phase === 'running') {
          const [cwd = '', ...entries] = report().split('\0');
          const exports = changedExports(environment, parseEnvironment(entries.join('\0')));
          request.onState?.({ cwd: cwd.startsWith('/') ? cwd : request.cwd, exports });
        }
        // The exit and the report come on different streams, in either order.
        if (heard.has('exit') && !heard.has('reported')) return;
        if (heard.has('idle')) {
          vacate();
          exited();
        } else if (heard.has('exit') && !request.hasInput) timer ??= setTimeout(exited, DRAIN_MS);
      },
      onLost: () => end(closing ? { kind: 'stopped' } : lostShell()),
    };
    channel.stdin.write(line);

    return {
      ended,
      write(text) {
        if (phase === 'running' && request.hasInput) channel.stdin.write(inputRequest(text));
      },
      stop() {
        if (phase !== 'running') return;
        phase = 'stopping';
        clearTimeout(timer);
        timer = setTimeout(() => channel.destroy(), PATIENCE_MS);
        channel.stdin.write(stopRequest(id));
      },
    };
  }

  return {
    environment,
    isIdle: () => occupant === null,
    run,
    async hasProcesses() {
      if (occupant) return true;
      channel.stdin.write(STRAYS_REQUEST);
      const answer = new Promise<boolean>((resolve) => awaitingStrays.push(resolve));
      return Promise.race([answer, channel.closed.then(() => false)]);
    },
    closed: channel.closed,
    async close() {
      closing = true;
      channel.stdin.end();
      const timer = setTimeout(() => channel.destroy(), PATIENCE_MS);
      await channel.closed;
      clearTimeout(timer);
    },
  };
}

const lostShell = (): Refusal =>
  new Refusal(
    'The shell was killed or its connection dropped, so the effect of the command is unknown. The next command gets a new shell.',
    'shell 被终止或连接已断开，该命令的结果未知。下一条命令会使用新的 shell。',
  );
