// What the stand-ins for the chat apps have in common. Each keeps the rules that its platform documents.
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { serve } from '@hono/node-server';
import type { Hono } from 'hono';
import { WebSocketServer } from 'ws';

/** A message of the bot's, as the platform took it. */
export interface Sent {
  chat: string;
  thread?: string;
  text: string;
  buttons: { label: string; value: string }[];
  file?: { name: string; content: string };
  /** Its words, once the bot has changed them. */
  edited?: string;
  /** Whether the platform would fetch a preview of its links, or notify a crowd. */
  previews?: boolean;
  pings?: boolean;
}

export interface Saying {
  user?: number;
  /** A group's id. Without one it is the user's direct chat. */
  group?: string;
  thread?: string;
  /** In a group, whether the bot is mentioned. By default it is. */
  mention?: boolean;
  replyTo?: Sent;
  file?: { name: string; type: string; content: string };
}

export const OWNER = 1001;

/** After a 429. Telegram's field, and Slack's and Discord's header, are whole seconds. */
export const RETRY_AFTER = 1;

/** Fails requests with the statuses in `failures`. After a 429 it refuses all until the wait is over, as the platforms do. */
export function failing() {
  const failures: number[] = [];
  let [limitedUntil, early] = [0, 0];
  const limitedChats = new Set<string>();
  function next(chat: string): number | undefined {
    if (limitedChats.has(chat)) return 429;
    // A timer may fire a little before its time.
    if (Date.now() < limitedUntil - 20) {
      early += 1;
      return 429;
    }
    const status = failures.shift();
    if (status === 429) limitedUntil = Date.now() + RETRY_AFTER * 1000;
    return status;
  }
  return { failures, limitedChats, next, tooEarly: () => early };
}

export interface Service {
  secrets: Record<string, string>;
  baseUrl: string;
  sent: Sent[];
  /** The next messages of the bot's fail with these statuses. */
  failures: number[];
  /** Every message to one of these is answered with a 429. */
  limitedChats: Set<string>;
  /** How many came during a wait that the bot had been told of. */
  tooEarly(this: void): number;
  /** Returns the function that delivers it again. */
  say(text: string, saying?: Saying): () => void;
  press(message: Sent, label: string, user?: number): void;
  /** Cuts the bot's connection, and every new one until the returned function is called. */
  goDown(this: void): () => void;
  close(this: void): void;
}

export async function listen(app: Hono) {
  const server = serve({
    fetch: app.fetch,
    hostname: '127.0.0.1',
    port: 0,
    overrideGlobalObjects: false,
  }) as Server;
  await once(server, 'listening');
  const sockets = new WebSocketServer({ server });
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const hangUp = () => {
    sockets.clients.forEach((socket) => socket.terminate());
    server.closeAllConnections();
  };
  const goDown = () => {
    const cut = (socket: Socket) => socket.destroy();
    server.on('connection', cut);
    hangUp();
    return () => void server.off('connection', cut);
  };
  const close = () => {
    server.close();
    hangUp();
  };
  return { host, sockets, goDown, close };
}

export const valueOf = ({ buttons }: Sent, label: string) =>
  buttons.find((button) => button.label === label)!.value;

/** Where a client that asked at `host` finds the WebSocket. */
export const socketUrl = (host = '') => `${host.startsWith('127.') ? 'ws' : 'wss'}://${host}`;
