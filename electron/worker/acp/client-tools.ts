// The files and terminals that ACP lets an agent ask its client for. They pass the gates as its own tools do, and are
// served by the run's backend, so they meet the same walls.
import { randomUUID } from 'node:crypto';
import * as acp from '@agentclientprotocol/sdk/unstable';
import type { Backend, Job } from '#backends/backend.ts';
import { exportLines } from '#backends/shell/state.ts';
import { decodeText } from '#files/text.ts';
import type { Admission } from '#shared/channel.ts';
import { paced } from '#shared/paced.ts';
import { phraseOf } from '#shared/refusal.ts';
import { asOnTerminal } from '../tools/output.ts';
import { FILE_BYTES } from '../tools/text-file.ts';
import type { RunContext } from './context.ts';
import { commandLine } from './own-tools.ts';
import type { Lent, Turn } from './turn.ts';

const OUTPUT_BYTES = 1024 * 1024;

interface Terminal {
  job: Job;
  output: Buffer;
  truncated: boolean;
  exitStatus?: acp.TerminalExitStatus;
  exited: Promise<acp.TerminalExitStatus>;
}

/** Adds the handlers to `client`. `close` ends the commands that still run. */
export function withFilesAndTerminals(
  client: acp.ClientApp,
  run: RunContext,
  turn: () => Turn | undefined,
): { close(): Promise<void> } {
  const terminals = new Map<string, Terminal>();
  const backendFor = ({ unsandboxed }: Admission & { kind: 'run' }): Backend =>
    unsandboxed ? run.outside : run.backend;

  /** Does the work if the gates let it through, and stores how it went. */
  async function serve<T>(
    kind: acp.ToolKind,
    input: object,
    work: (admission: Admission & { kind: 'run' }, finish: Lent['finish']) => Promise<T>,
  ): Promise<T> {
    const lent = await turn()?.lend(kind, input);
    if (!lent) throw acp.RequestError.requestCancelled(undefined, 'Troupe did not allow it');
    try {
      return await work(lent.admission, lent.finish);
    } catch (error) {
      lent.finish({ status: 'failed', rawOutput: phraseOf(error).en });
      throw error instanceof acp.RequestError
        ? error
        : acp.RequestError.internalError(undefined, phraseOf(error).en);
    }
  }

  function terminalOf({ terminalId }: { terminalId: string }): Terminal {
    const terminal = terminals.get(terminalId);
    if (!terminal) throw acp.RequestError.resourceNotFound(terminalId);
    return terminal;
  }

  async function kill({ job, exited }: Terminal): Promise<void> {
    job.stop();
    await exited;
  }

  client
    .onRequest('fs/read_text_file', ({ params: { path, line, limit } }) =>
      serve('read', { path }, async (admission, finish) => {
        const { files } = backendFor(admission);
        const info = await files.stat(path);
        if (info?.kind !== 'file') throw acp.RequestError.resourceNotFound(path);
        if (info.size > FILE_BYTES) throw new Error(`${path} is too large to read whole.`);
        const from = Math.max(0, (line ?? 1) - 1);
        const lines = decodeText(await files.read(path, FILE_BYTES)).text.split(/(?<=\n)/);
        const content = lines.slice(from, from + (limit ?? Infinity)).join('');
        finish({ status: 'completed', rawOutput: content });
        return { content };
      }),
    )
    .onRequest('fs/write_text_file', ({ params: { path, content } }) =>
      serve('edit', { path, content }, async (admission, finish) => {
        const { text, isError } = await run.agent.runTool('write_file', {
          ...admission,
          args: { path, content },
        });
        if (isError) throw new Error(text);
        finish({ status: 'completed', rawOutput: text });
        return {};
      }),
    )
    .onRequest('terminal/create', ({ params }) => {
      const command = commandLine([params.command, ...(params.args ?? [])]);
      const workdir = params.cwd ?? run.workspace;
      const limit = Math.min(params.outputByteLimit ?? OUTPUT_BYTES, OUTPUT_BYTES);
      return serve('execute', { command, workdir }, async (admission, finish) => {
        // What the person has let out runs as it was shown, without a PATH or the like of the agent's choosing.
        const env = admission.unsandboxed ? [] : (params.env ?? []);
        const exports = exportLines(Object.fromEntries(env.map(({ name, value }) => [name, value])));
        const show = paced(() =>
          run.host.showOutput(run.session, asOnTerminal(decodeText(terminal.output).text)),
        );
        const job = backendFor(admission).start(`${exports}; exec </dev/null\n${command}`, {
          mode: 'background',
          workdir,
          onOutput(chunk) {
            const all = Buffer.concat([terminal.output, chunk]);
            terminal.truncated ||= all.length > limit;
            terminal.output = all.subarray(Math.max(0, all.length - limit));
            show.soon();
          },
        });
        const exited = job.ended
          .then((end) => (end.kind === 'exited' ? { exitCode: end.code } : { signal: 'SIGKILL' }))
          .catch(() => ({ signal: 'SIGHUP' }))
          .then((status: acp.TerminalExitStatus) => {
            show.cancel();
            const rawOutput = decodeText(terminal.output).text;
            finish({ status: status.exitCode === 0 ? 'completed' : 'failed', rawOutput });
            return (terminal.exitStatus = status);
          });
        const terminal: Terminal = { job, output: Buffer.alloc(0), truncated: false, exited };
        const terminalId = randomUUID();
        terminals.set(terminalId, terminal);
        return { terminalId };
      });
    })
    .onRequest('terminal/output', ({ params }) => {
      const { output, truncated, exitStatus } = terminalOf(params);
      return { output: decodeText(output).text, truncated, exitStatus };
    })
    .onRequest('terminal/wait_for_exit', ({ params }) => terminalOf(params).exited)
    .onRequest('terminal/kill', ({ params }) => kill(terminalOf(params)))
    .onRequest('terminal/release', async ({ params }) => {
      await kill(terminalOf(params));
      terminals.delete(params.terminalId);
    });

  return { close: async () => void (await Promise.all(terminals.values().map(kill))) };
}
