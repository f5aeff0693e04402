import { PassThrough, Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { AlreadyExistsError, type ContainerProcess, ModalClient, NotFoundError, type Sandbox } from 'modal';
import { proxyFor } from '#network/route.ts';
import type { BackendSpec } from '#shared/backend.ts';
import { quote } from '#shared/text.ts';
import { noSandbox, requireSecret } from '../cloud/account.ts';
import { IDLE_MINUTES, leased } from '../cloud/lease.ts';
import { ttyReport } from '../cloud/tty.ts';
import { redialled } from '../redial.ts';
import { sandboxName } from '../sandbox-name.ts';
import { runAlone } from '../shell/commands.ts';
import { streamTerminal } from '../stream-terminal.ts';
import type { Channel, Transport } from '../transport.ts';

const APP = 'troupe';
/** The longest that Modal allows. Its default is five minutes. */
const LIFETIME_MS = 24 * 3_600_000;
/** Each write is one request, and requests have a largest size. */
const PIECE_BYTES = 2 ** 20;

function channelOf(remote: ContainerProcess<Uint8Array>): Channel {
  const { promise: closed, resolve } = Promise.withResolvers<number | null>();
  const writer = remote.stdin.getWriter();
  async function send(chunk: Buffer): Promise<void> {
    for (let start = 0; start < chunk.length; start += PIECE_BYTES)
      await writer.write(chunk.subarray(start, start + PIECE_BYTES));
  }
  const stdin = Writable.fromWeb(new WritableStream({ write: send, close: () => writer.close() }));

  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const sources = [Readable.fromWeb(remote.stdout), Readable.fromWeb(remote.stderr)] as const;
  sources[0].pipe(stdout);
  sources[1].pipe(stderr);
  function destroy(): void {
    for (const source of sources) source.destroy();
    for (const stream of [stdout, stderr]) stream.end();
    resolve(null);
  }
  // `wait` tries again for ever, so it is the streams that tell of a lost sandbox.
  Promise.all(sources.map((source) => finished(source)))
    .then(() => remote.wait())
    .then(resolve, destroy);
  return { stdin, stdout, stderr, closed, destroy };
}

/** gRPC takes a proxy from the environment alone, and only an http:// one. An empty exception covers every host. */
async function routeGrpc(): Promise<void> {
  const server = URL.parse(process.env.MODAL_SERVER_URL ?? '') ?? new URL('https://api.modal.com');
  const proxy = await proxyFor(server);
  Object.assign(process.env, { grpc_proxy: proxy?.href ?? '', no_grpc_proxy: proxy ? 'localhost' : ',' });
}

export async function modalTransport(spec: BackendSpec): Promise<Transport> {
  await routeGrpc();
  const client = new ModalClient({
    tokenId: requireSecret(spec, 'MODAL_TOKEN_ID'),
    tokenSecret: requireSecret(spec, 'MODAL_TOKEN_SECRET'),
    logLevel: 'error',
  });
  const { modal_image: image, container_cpu: cpu, container_memory: memory } = spec.settings;
  const name = sandboxName(spec, false, [image, cpu, memory]);
  const attached: Sandbox[] = [];

  const find = (): Promise<Sandbox | undefined> =>
    client.sandboxes.fromName(APP, name).catch((error: unknown) => {
      if (error instanceof NotFoundError) return undefined;
      throw error;
    });

  async function create(): Promise<Sandbox> {
    const app = await client.apps.fromName(APP, { createIfMissing: true });
    return client.sandboxes
      .create(app, client.images.fromRegistry(image), {
        name,
        cpu,
        cpuLimit: cpu,
        memoryMiB: memory,
        memoryLimitMiB: memory,
        timeoutMs: LIFETIME_MS,
        idleTimeoutMs: IDLE_MINUTES * 60_000,
      })
      .catch((error: unknown) => {
        if (error instanceof AlreadyExistsError) return client.sandboxes.fromName(APP, name);
        throw error;
      });
  }

  const remote = redialled(async () => {
    const sandbox = await find()
      .then((found) => found ?? create())
      .catch(noSandbox('Modal'));
    attached.push(sandbox);
    return sandbox;
  });
  const start = async (script: string, pty: boolean): Promise<Channel> =>
    channelOf(await remote.use((sandbox) => sandbox.exec(['sh', '-c', script], { mode: 'binary', pty })));
  // An exec is not promised a process group of its own. As a child it is no leader, so setsid need not fork.
  const exec: Transport['exec'] = (script) => start(`setsid sh -c ${quote(script)}; exit`, false);

  const transport: Transport = {
    exec,
    async openTerminal(script, { columns, rows }) {
      const report = ttyReport();
      const channel = await start(`stty rows ${rows} cols ${columns}; ${report.begin}\n${script}`, true);
      channel.stdout.on('data', report.take);
      channel.stderr.resume();
      void channel.closed.then(report.finish);
      return streamTerminal({
        input: channel.stdin,
        output: report.output,
        closed: report.closed,
        // The SDK cannot resize, but any process can that opens the device.
        resize: async (size) =>
          runAlone(
            { exec },
            `stty rows ${size.rows} cols ${size.columns} <${quote((await report.device) ?? '')}`,
          ),
        hangUp() {
          channel.stdin.end();
          channel.destroy();
        },
      });
    },
    async prepare(onProgress) {
      onProgress({ en: 'Starting a sandbox on Modal', zh: '正在启动 Modal 沙盒' });
      await remote.use(async () => {});
    },
    isUp: async () => (await find()) !== undefined,
    async close() {
      for (const sandbox of attached) sandbox.detach();
      client.close();
    },
  };
  return leased(transport, { scope: spec.scope });
}
