// A real sshd for each connection to a loopback port, as under inetd, so that a test can cut them.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { newFolder } from './engines.ts';

export const SSHD = '/usr/sbin/sshd';

export function makeKey(path: string, passphrase = '', type = 'ed25519'): string {
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', passphrase, '-C', '', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8').trim();
}

/** `more` is added to the server's configuration. */
export async function startSshd(more = '') {
  const folder = newFolder();
  const at = (name: string) => join(folder, name);
  mkdirSync(at('far'));
  // sshd wants this folder, but only when it is root's.
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });
  const hostKey = makeKey(at('host'));
  const otherHostKey = makeKey(at('host-ecdsa'), '', 'ecdsa');
  writeFileSync(at('authorized'), `${makeKey(at('key'))}\n`);
  writeFileSync(
    at('sshd_config'),
    `${more}
HostKey ${at('host')}
HostKey ${at('host-ecdsa')}
AuthorizedKeysFile ${at('authorized')}
SetEnv HOME=${at('far')}
Subsystem sftp internal-sftp
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
`,
  );
  // The person's own keys, agent and known hosts stay out of it.
  const ownFiles = `Host *
  IdentityAgent none
  IdentityFile ${at('absent')}
  UserKnownHostsFile ${at('known_hosts')}
  GlobalKnownHostsFile /dev/null
`;
  writeFileSync(at('config'), ownFiles);

  const sockets = new Set<Socket>();
  let reachable = true;
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    if (!reachable) return void socket.destroy();
    const sshd = spawn(SSHD, ['-i', '-f', at('sshd_config'), '-E', at('log')], {
      stdio: [socket, socket, 'ignore'],
    });
    sockets.add(socket);
    socket.on('error', () => {});
    sshd.once('exit', () => sockets.delete(socket.destroy()));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const knownAs = `[127.0.0.1]:${port}`;
  writeFileSync(at('known_hosts'), `${knownAs} ${hostKey}\n`);
  const drop = () => sockets.forEach((socket) => socket.end());

  return {
    folder,
    at,
    port,
    knownAs,
    hostKey,
    otherHostKey,
    ownFiles,
    settings: {
      backend: 'ssh',
      ssh_host: '127.0.0.1',
      ssh_port: port,
      ssh_key: at('key'),
      ssh_config: at('config'),
    },
    connections: () => sockets.size,
    drop,
    setReachable: (now: boolean) => void (reachable = now),
    stop() {
      drop();
      server.close();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type Sshd = Awaited<ReturnType<typeof startSshd>>;
