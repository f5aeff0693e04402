import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { version } from '#package' with { type: 'json' };
import type { HostEvent } from '#shared/api/events.ts';
import type { Role } from '#shared/api/home.ts';
import { unwrap } from '#shared/refusal.ts';
import { readAddress } from './address.ts';
import { type ClientSide, type HostSide, type Link, createRpc } from './wire.ts';

/** A link to the home's host, or nothing if none answers before `signal`. Throws when the host refuses us. */
export async function dial(
  home: string,
  role: Role,
  event: (event: HostEvent) => void,
  signal: AbortSignal,
): Promise<Link | undefined> {
  let socket: Socket;
  try {
    socket = connect(await readAddress(home, process.env.TROUPE_PROFILE ? 'agents' : 'host'));
    await once(socket, 'connect');
  } catch {
    return undefined;
  }

  const gone = new Promise<void>((resolve) => socket.on('close', () => resolve()));
  const close = async (): Promise<void> => void socket.destroy();
  const host = createRpc<HostSide, ClientSide>(socket, { event });

  signal.addEventListener('abort', close);
  const greeting = await host.hello(version, role, process.pid).catch(() => undefined);
  signal.removeEventListener('abort', close);
  if (!greeting?.ok) socket.destroy();
  if (!greeting) return undefined;
  unwrap(greeting);
  return { request: (request) => host.request(request), gone, close };
}
