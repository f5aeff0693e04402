// Troupe's own commands that need a channel to themselves, because the lanes may have closed.
import { Refusal } from '#shared/refusal.ts';
import type { Transport } from '../transport.ts';
import { endScopeCommand } from './scripts.ts';

/** Gives the exit code. */
export async function runAlone(transport: Pick<Transport, 'exec'>, command: string): Promise<number | null> {
  const channel = await transport.exec(command);
  channel.stdin.on('error', () => {}).end();
  channel.stdout.resume();
  channel.stderr.resume();
  return channel.closed;
}

export async function endScopeOn(transport: Transport, scope: string): Promise<void> {
  if (transport.endScope) return transport.endScope(scope);
  if (transport.isUp && !(await transport.isUp())) return;
  if ((await runAlone(transport, endScopeCommand(scope))) === 0) return;
  throw new Refusal('Some of its processes could not be ended.', '它的部分进程无法结束。');
}
