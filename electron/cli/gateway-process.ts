// Starting and stopping the gateway that runs in the background.
import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GatewayStatus } from '#shared/api/gateway.ts';
import type { Cli } from './action.ts';

/** The host changes hands meanwhile, so no one event says that it is over. */
async function until(cli: Cli, isOver: (status: GatewayStatus) => boolean): Promise<GatewayStatus> {
  for (;;) {
    const status = await cli.call('gateway.status', {});
    if (isOver(status)) return status;
    await sleep(50);
  }
}

export async function startGateway(cli: Cli): Promise<GatewayStatus> {
  (await import('./attach.ts')).requirePerson();
  const before = await cli.call('gateway.status', {});
  if (before.running) return before;
  const { home } = before;
  const log = join(home, 'logs', 'gateway.log');
  const output = openSync(log, 'a', 0o600);
  const child = spawn(process.execPath, [...process.argv.slice(1, 2), 'gateway', 'run'], {
    cwd: home,
    env: { ...process.env, TROUPE_HOME: home },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  const hasEnded = (): boolean => child.exitCode !== null || child.signalCode !== null;
  // A command that was the host has to give way before anything listens.
  const status = await until(cli, ({ running, serving }) => (running && serving) || hasEnded());
  if (!status.running) throw new Error(`The gateway did not start. See why in ${log}.`);
  return status;
}

/** Resolves to whether one was running. */
export async function stopGateway(cli: Cli): Promise<boolean> {
  const { pid } = await cli.call('gateway.status', {});
  if (pid === null) return false;
  await cli.call('gateway.stop', { pid });
  await until(cli, (status) => status.pid !== pid);
  return true;
}
