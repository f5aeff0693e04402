import type { Client, ClientChannel, ExecOptions, SFTPWrapper } from 'ssh2';
import type { BackendSpec } from '#shared/backend.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Files } from '../backend.ts';
import { forAnyShell } from '../shell/quote.ts';
import { streamTerminal } from '../stream-terminal.ts';
import type { Channel, Transport } from '../transport.ts';
import { connect } from './connect.ts';
import { sftpFiles } from './files.ts';

type Opener<T> = (client: Client, done: (error: Error | undefined, channel: T) => void) => void;

const openOn = <T>(client: Client, open: Opener<T>): Promise<T> =>
  new Promise((resolve, reject) =>
    open(client, (error, channel) => (error ? reject(error) : resolve(channel))),
  );

function channelOf(stream: ClientChannel): Channel {
  const { promise: closed, resolve } = Promise.withResolvers<number | null>();
  stream.once('close', (code?: number | null) => resolve(code ?? null));
  return {
    stdin: stream,
    stdout: stream,
    stderr: stream.stderr,
    closed,
    destroy() {
      stream.close();
      resolve(null);
    },
  };
}

export function sshTransport(spec: BackendSpec): Transport {
  const clients = new Set<Client>();
  let dialling: Promise<Client> | undefined;
  let sftp: Promise<Partial<Files> | undefined> | undefined;

  function dial(): Promise<Client> {
    dialling ??= connect(spec)
      .then((client) => {
        clients.add(client);
        return client.once('close', () => clients.delete(client));
      })
      .finally(() => (dialling = undefined));
    return dialling;
  }

  /**
   * A server allows only so many channels on a connection, and lanes keep theirs. When all are full another is
   * made, so that nothing waits and no busy one is disturbed.
   */
  async function open<T>(opener: Opener<T>): Promise<T> {
    for (const client of clients) {
      const channel = await openOn(client, opener).catch(() => undefined);
      if (channel) return channel;
    }
    const shared = dialling !== undefined;
    return openOn(await dial(), opener).catch((error: Error) => {
      if (shared) return open(opener);
      throw new Refusal(
        `${spec.settings.ssh_host} would not start a shell: ${error.message}`,
        `${spec.settings.ssh_host} 拒绝启动 shell：${error.message}`,
      );
    });
  }

  const exec = (script: string, options: ExecOptions): Promise<ClientChannel> =>
    open((client, done) => client.exec(forAnyShell(script), options, done));

  async function openSftp(): Promise<Partial<Files> | undefined> {
    const [client = await dial()] = clients;
    // Some servers have no SFTP, and then the shell does its work.
    const session = await openOn<SFTPWrapper>(client, (it, done) => it.sftp(done)).catch(() => {});
    const forget = (): void => (sftp = undefined);
    return session ? sftpFiles(session.once('close', forget).on('error', forget)) : undefined;
  }

  return {
    exec: async (script) => channelOf(await exec(script, {})),
    async openTerminal(script, { columns, rows }) {
      const stream = await exec(script, { pty: { term: 'xterm-256color', cols: columns, rows } });
      const channel = channelOf(stream);
      return streamTerminal({
        input: stream,
        output: stream,
        closed: channel.closed,
        resize: async (size) => stream.setWindow(size.rows, size.columns, 0, 0),
        hangUp: () => channel.destroy(),
      });
    },
    prepare: async () => void (clients.size > 0 || (await dial())),
    files: () =>
      (sftp ??= openSftp().catch((error: unknown) => {
        sftp = undefined;
        throw error;
      })),
    async close() {
      await dialling?.catch(() => {});
      for (const client of clients) client.end();
    },
  };
}
