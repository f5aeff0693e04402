// A web site on loopback.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A string is served as an HTML page. */
export type Route = string | ((response: ServerResponse, request: IncomingMessage) => unknown);

export const redirect =
  (location: string): Route =>
  (response) =>
    response.writeHead(302, { location }).end();

export const file =
  (type: string, body: string | Buffer): Route =>
  (response) =>
    response.writeHead(200, { 'content-type': type }).end(body);

export const json = (value: unknown): Route => file('application/json', JSON.stringify(value));

/** `onEnd` is given the function that closes it. */
export async function serveSite(routes: Record<string, Route>, onEnd: (close: () => void) => void) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const route = routes[request.url!.split('?')[0]!];
    if (route === undefined) response.writeHead(404).end('Not found');
    else if (typeof route === 'string') response.writeHead(200, { 'content-type': 'text/html' }).end(route);
    else route(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onEnd(() => {
    server.close();
    server.closeAllConnections();
  });
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}`, requests };
}
