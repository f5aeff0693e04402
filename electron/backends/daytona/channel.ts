// Of Daytona's ways to run a command, only a pseudo-terminal carries any bytes in both directions as they come.
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PtyHandle, Sandbox } from '@daytonaio/sdk';
import { Refusal } from '#shared/refusal.ts';
import { quote } from '#shared/text.ts';
import type { Terminal, TerminalSize } from '../backend.ts';
import { type TtyReport, ttyReport } from '../cloud/tty.ts';
import { uniqueId } from '../shell/lane.ts';
import { streamTerminal } from '../stream-terminal.ts';
import type { Channel } from '../transport.ts';

/** Output passes untouched. Input stays in line mode, the only one that has an end of file. */
const AS_PIPE =
  'stty raw -echo -echonl icanon iexten eof ^D lnext ^V erase ^? kill ^U werase ^W rprnt ^R eol ^- eol2 ^-';
const END_OF_FILE = '\x04';
const LITERAL_NEXT = '\x16';
/** A terminal drops what does not fit in its line of 4,096 bytes. */
const LINE_BYTES = 2048;
const FRAME_BYTES = 64 * 1024;
const REMOVAL_PATIENCE_MS = 2000;

/** An end of file after some text only hands that text over. */
function typed(bytes: Buffer): Buffer {
  let keys = '';
  for (let start = 0; start < bytes.length; start += LINE_BYTES) {
    const line = bytes.toString('latin1', start, start + LINE_BYTES);
    keys += line.replaceAll(/[^ -~\x80-\xff]/g, `${LITERAL_NEXT}$&`) + END_OF_FILE;
  }
  return Buffer.from(keys, 'latin1');
}

interface Pty {
  handle: PtyHandle;
  report: TtyReport;
  device: string;
  hangUp(this: void): void;
  removed: Promise<unknown>;
}

async function openPty(
  sandbox: Sandbox,
  script: (report: TtyReport) => string,
  size?: TerminalSize,
): Promise<Pty> {
  const report = ttyReport();
  const handle = await sandbox.process.createPty({
    id: `troupe-${uniqueId()}`,
    cols: size?.columns,
    rows: size?.rows,
    // It starts the user's shell, whose line editor could make anything of a script that was typed.
    envs: { TERM: 'xterm-256color', troupe_script: `unset troupe_script\n${script(report)}` },
    onData: report.take,
  });
  handle.wait().then(
    ({ exitCode }) => report.finish(size ? (exitCode ?? null) : null),
    () => report.finish(null),
  );
  // A session outlives its connection.
  const removed = report.closed.then(() => Promise.allSettled([handle.kill(), handle.disconnect()]));
  await handle.sendInput(' exec sh -c "$troupe_script"\n');
  const device = await report.device;
  if (device === null) throw new Refusal("The sandbox's shell did not start.", '沙盒的 shell 未能启动。');
  return { handle, report, device, removed, hangUp: () => report.finish(null) };
}

export async function ptyChannel(sandbox: Sandbox, script: string): Promise<Channel> {
  // A terminal has one output, so stderr gets a second, which ends at a line typed into it.
  const errors = await openPty(
    sandbox,
    ({ begin, end }) => `${AS_PIPE}; ${begin}; read -r line; ${end}; exec cat`,
  );
  const run = `setsid sh -c ${quote(script)} 2>${quote(errors.device)}`;
  const main = await openPty(
    sandbox,
    ({ begin, end }) => `${AS_PIPE}; ${begin}; cat | { ${run}; ${end}; }; exec cat`,
  ).catch((error: unknown) => {
    errors.hangUp();
    throw error;
  });

  async function write(chunk: Buffer): Promise<void> {
    for (let start = 0; start < chunk.length; start += FRAME_BYTES)
      await main.handle.sendInput(typed(chunk.subarray(start, start + FRAME_BYTES)));
  }
  void errors.report.closed.then(main.hangUp);
  return {
    stdin: Writable.fromWeb(new WritableStream({ write, close: () => main.handle.sendInput(END_OF_FILE) })),
    stdout: main.report.output,
    stderr: errors.report.output,
    closed: main.report.closed.then(async (code) => {
      await errors.handle.sendInput('\n').catch(errors.hangUp);
      await errors.report.closed;
      // A worker exits as soon as its channels have closed, which would leave their sessions behind.
      await Promise.race([
        Promise.all([main.removed, errors.removed]),
        sleep(REMOVAL_PATIENCE_MS, null, { ref: false }),
      ]);
      return code;
    }),
    destroy: errors.hangUp,
  };
}

export async function ptyTerminal(sandbox: Sandbox, script: string, size: TerminalSize): Promise<Terminal> {
  const { handle, report, hangUp } = await openPty(sandbox, ({ begin }) => `${begin}\n${script}`, size);
  return streamTerminal({
    input: Writable.fromWeb(new WritableStream({ write: (chunk: Buffer) => handle.sendInput(chunk) })),
    output: report.output,
    closed: report.closed,
    resize: ({ columns, rows }) => handle.resize(columns, rows),
    hangUp,
  });
}
