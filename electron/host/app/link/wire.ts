// What a client and its host say to each other over the socket, one JSON value to a line.
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Request } from '#host/app/requests.ts';
import type { HostEvent } from '#shared/api/events.ts';
import type { Role } from '#shared/api/home.ts';
import type { Answer } from '#shared/refusal.ts';
import { escapeSeparators } from '#shared/text.ts';

export interface HostSide {
  /** Every version must keep this call as it is, to be able to refuse the others. */
  hello(version: string, role: Role, pid: number): Promise<Answer<null>>;
  request(request: Request): Promise<Answer<unknown>>;
}

export interface ClientSide {
  event(event: HostEvent): void;
}

/** A client's tie to one host, in this process or another. */
export interface Link {
  /** Rejects, or never settles, only when the host has gone. */
  request(request: Request): Promise<Answer<unknown>>;
  gone: Promise<void>;
  close(now: boolean): Promise<void>;
}

export function createRpc<Remote extends object, Local extends object>(
  socket: Socket,
  local: Local,
): BirpcReturn<Remote, Local> {
  const rpc = createBirpc<Remote, Local>(local, {
    post: (line: string) => socket.writable && socket.write(`${line}\n`),
    // A socket's error is followed by its close, which is all that either side needs to know.
    on: (receive) =>
      createInterface(socket)
        .on('line', receive)
        .on('error', () => {}),
    serialize: (message: unknown) => escapeSeparators(JSON.stringify(message)),
    deserialize: JSON.parse,
    timeout: -1,
    // A line that is not JSON was cut short by the other side's death.
    onGeneralError(error) {
      if (!(error instanceof SyntaxError)) return false;
      socket.destroy();
      return true;
    },
  });
  socket.on('error', () => {}).on('close', () => rpc.$close());
  return rpc;
}
