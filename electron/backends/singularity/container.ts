// One long `apptainer exec`, whose shell starts every channel. Separate execs would not see each other's processes.
import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { promisify } from 'node:util';
import { Refusal } from '#shared/refusal.ts';
import { quote } from '#shared/text.ts';
import { uniqueId } from '../shell/lane.ts';
import type { Channel } from '../transport.ts';

export interface Container {
  exec(script: string): Promise<Channel>;
  close(): Promise<void>;
}

const STREAMS = ['in', 'out', 'err'];

/** `shell` is an `sh -s` in the container, which sees the folder `pipes` but cannot change what is in it. */
export function superviseContainer(shell: Channel, pipes: string): Container {
  const awaited = new Map<string, (detail: string | null) => void>();
  let complaint = '';
  let gone = false;
  shell.stdin.on('error', () => {});
  shell.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (complaint = (complaint + text).slice(-1000)));
  createInterface(shell.stdout).on('line', (line) => {
    const [event = '', detail = ''] = line.split(' ');
    awaited.get(event)?.(detail);
    awaited.delete(event);
  });
  void shell.closed.then(() => {
    gone = true;
    awaited.forEach((settle) => settle(null));
  });

  /** Null when the container has ended. */
  const hear = async (event: string): Promise<string | null> =>
    gone ? null : new Promise((resolve) => awaited.set(event, resolve));

  async function exec(script: string): Promise<Channel> {
    const id = uniqueId();
    const paths = STREAMS.map((name) => join(pipes, `${id}.${name}`));
    const [input = '', output = '', errors = ''] = paths;
    await promisify(execFile)('mkfifo', ['-m', '600', ...paths]);
    // None of these waits for the other end to be opened.
    const reader = (path: string): Socket =>
      new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
    const pipe = new Socket({ fd: openSync(input, constants.O_RDWR), readable: false });
    // Ending a socket would half close it, which a pipe's reader never hears of.
    const stdin = new Writable({ write: (chunk: Buffer, _, done) => pipe.write(chunk, done) });
    stdin.once('close', () => pipe.destroy());
    const [stdout, stderr] = [reader(output), reader(errors)];

    const [opened, exited] = [hear(`opened-${id}`), hear(`exited-${id}`)];
    shell.stdin.write(
      `{ exec 3<${quote(input)} 4>${quote(output)} 5>${quote(errors)}; echo opened-${id}; ` +
        `setsid sh -c ${quote(script)} <&3 >&4 2>&5 3<&- 4>&- 5>&-; echo exited-${id} $?; } &\n`,
    );
    const started = (await opened) !== null;
    await Promise.all(paths.map((path) => rm(path)));
    const destroy = (): void => {
      for (const stream of [stdin, stdout, stderr]) stream.destroy();
      awaited.get(`exited-${id}`)?.(null);
    };
    if (!started) {
      destroy();
      throw new Refusal(
        `The container did not start. ${complaint.trim()}`,
        `容器未能启动。${complaint.trim()}`,
      );
    }
    const closed = exited
      .then((code) => (code === null ? null : Number(code)))
      .finally(() => stdin.destroy());
    return { stdin, stdout, stderr, closed, destroy };
  }

  return {
    exec,
    async close() {
      shell.stdin.end();
      await shell.closed;
    },
  };
}
