import { paced } from '#shared/paced.ts';
import type { ToolResult } from '#shared/session.ts';
import { finishJob } from './deadline.ts';
import { collectOutput } from './output.ts';
import type { Args, ToolContext } from './tool.ts';

export async function terminal(args: Args<'terminal'>, context: ToolContext): Promise<ToolResult> {
  const { backend, settings, signal } = context;
  const workdir = args.workdir ? await backend.resolve(args.workdir) : undefined;
  if (args.background) {
    const { id } = context.background.start(backend, args.command, workdir, collectOutput());
    return { text: `Started ${id} in the background. Check on it with process.` };
  }

  const seconds = args.timeout ?? settings.timeout;
  const output = collectOutput();
  const show = paced(() => context.host.showOutput(context.session, output.latest()));
  const job = backend.start(args.command, {
    mode: 'foreground',
    workdir,
    onOutput(chunk) {
      output.add(chunk);
      show.soon();
    },
  });
  const end = await finishJob(job, seconds, signal).finally(() => show.cancel());
  const text = await output.render(backend);

  const exitCode = end.kind === 'exited' ? end.code : null;
  const display = { kind: 'command', exitCode } as const;
  if (exitCode === 0) return { text: text || '[No output]', display };
  const stopped = signal.aborted ? 'Stopped' : `Timed out after ${seconds} s`;
  const note =
    exitCode === null ? `[${stopped}. The command and its children were killed.]` : `[Exit code ${exitCode}]`;
  return { text: text ? `${text}\n${note}` : note, isError: true, display };
}
