// Troupe's own scripts on an agent's backend.
import type { Backend } from '#backends/backend.ts';
import { Refusal } from '#shared/refusal.ts';
import type { RemoteShell } from './remote-folder.ts';

export const LONGEST_COMMAND_MS = 15 * 60_000;

type Execute = (script: string) => Promise<{ ok: boolean; output: Buffer }>;

export function remoteShell(backend: Backend, profile: string): RemoteShell & { execute: Execute } {
  async function execute(script: string): Promise<{ ok: boolean; output: Buffer }> {
    const chunks: Buffer[] = [];
    const job = backend.start(`(${script}\n)`, {
      mode: 'foreground',
      workdir: '/',
      onOutput: (it) => chunks.push(it),
    });
    const overdue = setTimeout(() => job.stop(), LONGEST_COMMAND_MS);
    const end = await job.ended.finally(() => clearTimeout(overdue));
    if (end.kind === 'exited') return { ok: end.code === 0, output: Buffer.concat(chunks) };
    throw new Refusal(`The machine of ${profile} stopped answering.`, `${profile} 的机器不再响应。`);
  }

  async function ask(script: string): Promise<Buffer> {
    const { ok, output } = await execute(script);
    if (ok) return output;
    const complaint = output.subarray(-500).toString().trim();
    throw new Refusal(
      `The files on the machine of ${profile} could not be handled: ${complaint}`,
      `无法处理 ${profile} 机器上的文件：${complaint}`,
    );
  }

  return { execute, ask, upload: (content) => backend.writeTemporary('files', content) };
}
