// An office's network on loopback: names under office.test, which only its proxies can find, and a private authority.
import { execFileSync } from 'node:child_process';
import type { lookup } from 'node:dns';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import {
  type AddressInfo,
  connect,
  createServer,
  type LookupFunction,
  type Server,
  type Socket,
} from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { Server as ProxyServer } from 'proxy-chain';

type OnEnd = (close: () => void) => void;

export const PROXY_PASSWORD = 'p@ss/w0rd 100%';

/** Writes `ca.pem` into the folder, and a certificate for *.office.test that it has signed. */
export function makeAuthority(folder: string) {
  const make = (name: string, ...more: string[]) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const args = ['req', '-x509', ...key, '-out', `${name}.pem`, '-subj', `/CN=${name}`, ...more];
    execFileSync('openssl', args, { cwd: folder, stdio: 'ignore' });
  };
  make('ca');
  make('site', '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', 'subjectAltName=DNS:*.office.test');
  const [key, cert] = ['site.key', 'site.pem'].map((name) => readFileSync(join(folder, name)));
  return { file: join(folder, 'ca.pem'), key, cert };
}

function splice(near: Socket, port: number): void {
  const far = connect(port, '127.0.0.1');
  near.pipe(far).pipe(near);
  far.on('error', () => near.destroy());
  near.on('close', () => far.destroy());
}

async function listen(server: Server, onEnd: OnEnd): Promise<number> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onEnd(() => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  });
  return (server.address() as AddressInfo).port;
}

/** Serves a loopback URL again as https://NAME.office.test, and returns that. */
export async function behindTls(
  name: string,
  url: string,
  { key, cert }: ReturnType<typeof makeAuthority>,
  onEnd: OnEnd,
) {
  const { port, host } = new URL(url);
  const server = createTlsServer({ key, cert }, (socket) =>
    splice(
      socket.on('error', () => {}),
      Number(port),
    ),
  );
  return url.replace(`http://${host}`, `https://${name}.office.test:${await listen(server, onEnd)}`);
}

const toLoopback: LookupFunction = (_name, { all }, answer) =>
  all ? answer(null, [{ address: '127.0.0.1', family: 4 }]) : answer(null, '127.0.0.1', 4);

/** `seen` has the host of each request that it passed on. With `password`, it wants that from the user `me`. */
export async function startProxy(onEnd: OnEnd, password?: string) {
  const seen: string[] = [];
  const proxy = new ProxyServer({
    host: '127.0.0.1',
    port: 0,
    prepareRequestFunction(request) {
      if (password && (request.username !== 'me' || request.password !== password))
        return { requestAuthentication: true };
      if (!request.hostname.endsWith('.office.test')) throw new Error('There is nothing but the office.');
      seen.push(request.hostname);
      return { dnsLookup: toLoopback as unknown as typeof lookup };
    },
  });
  await proxy.on('requestFailed', () => {}).listen();
  onEnd(() => void proxy.close(true));
  return { host: `127.0.0.1:${proxy.port}`, url: `http://127.0.0.1:${proxy.port}`, seen };
}

/** SOCKS 5 with no password, which takes names only. */
export async function startSocksProxy(onEnd: OnEnd) {
  const seen: string[] = [];
  const server = createServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    const [request] = (await once(socket, 'data')) as [Buffer];
    seen.push(request.subarray(5, -2).toString());
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    splice(socket, request.readUInt16BE(request.length - 2));
  });
  return { url: `socks5://127.0.0.1:${await listen(server, onEnd)}`, seen };
}
