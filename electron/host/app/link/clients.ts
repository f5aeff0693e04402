// Which clients are attached to the host, and which of their requests are still to be answered.
import { type Host, type HostOptions, openHost, setDispatching } from '#host/app/host.ts';
import { handleRequest, type Request } from '#host/app/requests.ts';
import type { HostEvent } from '#shared/api/events.ts';
import type { Role } from '#shared/api/home.ts';
import { api, type MethodName } from '#shared/api/index.ts';
import { type Answer, answerOf, Refusal } from '#shared/refusal.ts';

export interface Attachment {
  request(request: Request): Promise<Answer<unknown>>;
  detach(): void;
}

export interface ClientRegistry {
  host: Host;
  attach(role: Role, pid: number, listener: (event: HostEvent) => void): Attachment;
  hasClients(): boolean;
  /** Resolves once no attached client is waiting for an answer. */
  answered(): Promise<void>;
  /** Takes no more requests, leaving them for the next host, and resolves once the writes under way are done. */
  shut(): Promise<void>;
}

interface Client {
  role: Role;
  pid: number;
  listener(event: HostEvent): void;
  detached: PromiseWithResolvers<void>;
}

export function openClientRegistry(options: HostOptions, onAttach: (role: Role) => void): ClientRegistry {
  const clients = new Set<Client>();
  const awaited = new Set<Promise<unknown>>();
  const writes = new Set<Promise<unknown>>();
  let open = true;

  const host = openHost(options, (event) => clients.forEach((client) => client.listener(event)));

  function review(): void {
    const before = host.gateway.pid;
    host.gateway.pid = clients.values().find(({ role }) => role === 'gateway')?.pid ?? null;
    if (host.gateway.pid !== before) host.emit({ type: 'gateway.changed' });
    if (!host.leaving)
      setDispatching(
        host,
        clients.values().some(({ role }) => role !== 'command'),
      );
  }

  function keepUntilSettled(set: Set<Promise<unknown>>, promise: Promise<unknown>): void {
    set.add(promise);
    void promise.finally(() => set.delete(promise));
  }

  function serve(client: Client, request: Request): Promise<Answer<unknown>> {
    if (!open) return new Promise(() => {});
    const answer = answerOf(async () => (await handleRequest(host, request)) ?? null);
    keepUntilSettled(awaited, Promise.race([answer, client.detached.promise]));
    if (api[request.method as MethodName]?.effect === 'write') keepUntilSettled(writes, answer);
    return answer;
  }

  return {
    host,
    attach(role, pid, listener) {
      if (role === 'gateway' && clients.values().some((client) => client.role === role)) {
        throw new Refusal(
          'A gateway is already running on this home. Stop it first.',
          '这个主目录已有网关在运行。请先停止它。',
        );
      }
      const client: Client = { role, pid, listener, detached: Promise.withResolvers() };
      clients.add(client);
      onAttach(role);
      review();
      return {
        request: (request) => serve(client, request),
        detach() {
          clients.delete(client);
          client.detached.resolve();
          review();
        },
      };
    },
    hasClients: () => clients.size > 0,
    async answered() {
      while (awaited.size > 0) await Promise.all(awaited);
    },
    async shut() {
      open = false;
      await Promise.all(writes);
    },
  };
}
