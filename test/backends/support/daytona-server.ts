// Daytona's API and toolbox on a loopback port. A sandbox is a folder, and its terminals really run.
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type IPty, spawn } from 'node-pty';
import { type WebSocket, WebSocketServer } from 'ws';
import { newFolder } from './engines.ts';

const KEY = 'dtn-right';
const ENVS = 'X-Daytona-Pty-Envs~';

type Sandbox = Record<string, unknown> & { name: string; state: string };

export async function startDaytona(publish = async (url: string) => url) {
  const folder = newFolder();
  const sandboxes = new Map<string, Sandbox>();
  const ptys = new Map<string, IPty>();
  const sockets = new WebSocketServer({ noServer: true });

  function answer(method: string | undefined, path: string[], body: Sandbox): [number, unknown] {
    const [area, first = '', second = '', third, id = ''] = path;
    if (area === 'toolbox') {
      if (method === 'DELETE') ptys.get(id)?.kill('SIGKILL');
      else ptys.get(id)?.resize(Number(body.cols), Number(body.rows));
      return [200, {}];
    }
    if (first === 'sandbox' && !second) {
      if (sandboxes.has(body.name)) return [409, { message: 'The name is taken' }];
      sandboxes.set(body.name, {
        ...body,
        id: body.name,
        state: 'started',
        toolboxProxyUrl: `${url}/toolbox`,
      });
      mkdirSync(join(folder, body.name), { recursive: true });
    }
    const sandbox = sandboxes.get(second || body.name);
    if (sandbox && third === 'start') sandbox.state = 'started';
    return sandbox ? [200, sandbox] : [404, { message: 'No such sandbox' }];
  }

  /** As in the real toolbox, the session outlives its connection. */
  function attach(socket: WebSocket, request: IncomingMessage, home: string): void {
    const query = new URL(request.url!, url).searchParams;
    const offered = request.headers['sec-websocket-protocol']!.split(/, ?/).find((it) =>
      it.startsWith(ENVS),
    )!;
    const envs = JSON.parse(Buffer.from(offered.slice(ENVS.length), 'base64url').toString());
    const pty = spawn('sh', ['-i'], {
      cols: Number(query.get('cols')),
      rows: Number(query.get('rows')),
      env: { PATH: '/usr/bin:/bin', HOME: home, TMPDIR: folder, ...envs },
      encoding: null,
    });
    const id = query.get('id')!;
    ptys.set(id, pty);
    socket.send(JSON.stringify({ type: 'control', status: 'connected' }));
    socket.on('message', (data: Buffer) => ptys.has(id) && pty.write(data));
    pty.onData((data) => socket.send(data));
    pty.onExit(({ exitCode }) => {
      ptys.delete(id);
      socket.close(1000, JSON.stringify({ exitCode }));
    });
  }

  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const path = new URL(request.url!, url).pathname.split('/').slice(1);
      const [status, value] =
        request.headers.authorization === `Bearer ${KEY}`
          ? answer(request.method, path, JSON.parse(body || '{}'))
          : [401, { message: 'Invalid credentials' }];
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    });
  });
  server.on('upgrade', (request, socket, head) => {
    const [, name = ''] = /^\/toolbox\/([^/]+)\/process\/pty\/create-connect/.exec(request.url!) ?? [];
    if (sandboxes.get(name)?.state !== 'started') return void socket.end('HTTP/1.1 404 Not Found\r\n\r\n');
    sockets.handleUpgrade(request, socket, head, (opened) => attach(opened, request, join(folder, name)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = await publish(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const drop = () => sockets.clients.forEach((socket) => socket.terminate());

  return {
    folder,
    sandboxes,
    terminals: () => ptys.size,
    settings: { backend: 'daytona', daytona_api_url: `${url}/api` },
    credentials: { DAYTONA_API_KEY: KEY },
    drop,
    stop() {
      drop();
      ptys.forEach((pty) => pty.kill());
      server.close().closeAllConnections();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
