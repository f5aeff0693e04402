import type { ToolResult } from '#shared/session.ts';
import { type Process, stopProcess } from './background.ts';
import { clipEnd } from './clip.ts';
import { withDeadline } from './deadline.ts';
import { collectOutput } from './output.ts';
import type { Args, ToolContext } from './tool.ts';

const statusOf = ({ id, outcome }: Process): string => `${id} ${outcome ?? 'is running'}`;

export async function manageProcess(args: Args<'process'>, context: ToolContext): Promise<ToolResult> {
  const { all } = context.background;
  const list =
    [...all.values()].map((one) => `${statusOf(one)}: ${clipEnd(one.command, 200)}`).join('\n') ||
    'There are no background processes.';
  if (args.action === 'list') return { text: list };

  if (!args.id) throw new Error(`${args.action} needs an id.\n${list}`);
  const target = all.get(args.id);
  if (!target) throw new Error(`There is no process ${args.id}.\n${list}`);

  if (args.action === 'write') return write(target, args.data);
  if (args.action === 'kill') await stopProcess(target);
  if (args.action === 'wait') await wait(target, args.timeout ?? context.settings.timeout, context.signal);

  // Taken together, so that a process is never said to have ended ahead of its last output.
  const [status, unread] = [statusOf(target), target.unread];
  target.unread = collectOutput();
  return { text: `${(await unread.render(context.backend)) || '[No new output]'}\n[${status}]` };
}

function write(target: Process, data: string | undefined): ToolResult {
  if (!data) throw new Error('write needs data.');
  if (target.outcome !== null) throw new Error(`Nothing was sent: ${statusOf(target)}.`);
  target.job.write(data);
  return { text: data.endsWith('\n') ? 'Sent.' : 'Sent, without a line end.' };
}

/** Giving up the wait leaves the process running. */
function wait({ over }: Process, seconds: number, signal: AbortSignal): Promise<void> {
  const { promise: givenUp, resolve } = Promise.withResolvers<void>();
  return withDeadline(Promise.race([over, givenUp]), seconds, signal, () => resolve());
}
