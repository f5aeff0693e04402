import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import type { SocketName } from '#host/base/files/run-folder.ts';
import { version } from '#package' with { type: 'json' };
import { requireAgentMayAsk } from '#shared/api/for-agents.ts';
import { answerOf, Refusal } from '#shared/refusal.ts';
import { onlyReads } from '#shared/sandbox.ts';
import { publishAddress } from './address.ts';
import type { Attachment, ClientRegistry } from './clients.ts';
import { type ClientSide, createRpc, type HostSide } from './wire.ts';

/** How long a client has to read its last answers. */
const PARTING_MS = 2000;

function serve(registry: ClientRegistry, socket: Socket, isAgent: boolean): void {
  let attachment: Attachment | undefined;
  const client = createRpc<ClientSide, HostSide>(socket, {
    hello: (theirs, role, pid) =>
      answerOf(() => {
        if (theirs !== version) {
          throw new Refusal(
            `Troupe ${version} is running on this home (process ${process.pid}), and this is ${theirs}. Quit the other one first.`,
            `Troupe ${version} 正在使用这个主目录（进程 ${process.pid}），而当前版本是 ${theirs}。请先退出另一个。`,
          );
        }
        if (isAgent && role !== 'command') throw onlyReads();
        attachment?.detach();
        attachment = registry.attach(role, pid, (event) => void client.event.asEvent(event).catch(() => {}));
        return null;
      }),
    async request(request) {
      const allowed = isAgent ? await answerOf(() => requireAgentMayAsk(request.method)) : undefined;
      if (allowed && !allowed.ok) return allowed;
      return attachment ? attachment.request(request) : answerOf(() => socket.destroy());
    },
  });
  socket.on('close', () => attachment?.detach());
}

async function listenOn(
  home: string,
  name: SocketName,
  registry: ClientRegistry,
): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    serve(registry, socket, name === 'agents');
  });
  const published = publishAddress(home, name);
  await once(server.listen(published.address), 'listening');

  return async () => {
    const closed = once(server.close(), 'close');
    published.withdraw();
    for (const socket of sockets) socket.setTimeout(PARTING_MS, () => socket.destroy()).destroySoon();
    await closed;
  };
}

/** Serves the clients on the home's sockets. Resolves to the function that stops. */
export async function listen(home: string, registry: ClientRegistry): Promise<() => Promise<void>> {
  const stops = await Promise.all([listenOn(home, 'agents', registry), listenOn(home, 'host', registry)]);
  return async () => void (await Promise.all(stops.map((stop) => stop())));
}
