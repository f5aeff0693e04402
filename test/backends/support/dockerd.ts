// A Docker engine of the tests' own, behind a relay that can cut its connections.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import Docker from 'dockerode';
import { makeBusyboxRoot } from './busybox.ts';
import { lacks, newFolder } from './engines.ts';

/** dockerd needs root. */
export const lacksDocker =
  lacks('dockerd', 'busybox') || (!process.env.TROUPE_TEST_ALL_BACKENDS && process.getuid?.() !== 0);

export async function startDockerd() {
  const folder = newFolder();
  const at = (name: string) => join(folder, name);
  const config = {
    hosts: [`unix://${at('engine.sock')}`],
    pidfile: at('pid'),
    'data-root': at('data'),
    'exec-root': at('exec'),
    'storage-driver': 'vfs',
    'log-level': 'error',
    // It leaves this machine's network as it is.
    bridge: 'none',
    iptables: false,
    'ip-forward': false,
    'ip-masq': false,
  };
  writeFileSync(at('daemon.json'), JSON.stringify(config));
  const engine = spawn('dockerd', ['--config-file', at('daemon.json')], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  engine.stderr.on('data', (text) => (log += text));
  await once(engine, 'spawn');
  const exited = once(engine, 'exit');
  const docker = new Docker({ socketPath: at('engine.sock'), host: undefined, protocol: 'http' });
  while (!(await docker.ping().catch(() => false))) {
    if (engine.exitCode !== null) throw new Error(`dockerd did not start: ${log}`);
    await sleep(50);
  }
  const tar = spawn('tar', ['-C', makeBusyboxRoot(at('root')), '-c', '.']);
  await buffer(await docker.importImage(tar.stdout, { repo: 'tiny' }));

  const sockets = new Set<Socket>();
  const relay = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ path: at('engine.sock'), allowHalfOpen: true });
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on('error', () => [near.destroy(), far.destroy()]).once('close', () => sockets.delete(socket));
    }
    near.pipe(far).pipe(near);
  }).listen(at('docker.sock'));
  const drop = () => sockets.forEach((socket) => socket.destroy());

  return {
    folder,
    docker,
    settings: {
      backend: 'docker',
      docker_host: `unix://${at('docker.sock')}`,
      docker_image: 'tiny',
      docker_network: false,
    },
    drop,
    async stop() {
      drop();
      relay.close();
      const containers = await docker.listContainers({ all: true });
      await Promise.allSettled(containers.map(({ Id }) => docker.getContainer(Id).remove({ force: true })));
      engine.kill();
      await exited;
      // The engine leaves its network namespace mounted.
      await once(spawn('umount', [at('exec/netns/default')]), 'exit');
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
