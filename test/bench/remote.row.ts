import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { dockerTransport } from '#backends/docker/transport.ts';
import { runAlone } from '#backends/shell/commands.ts';
import { sshTransport } from '#backends/ssh/transport.ts';
import type { Transport } from '#backends/transport.ts';
import type { BackendSpec } from '#shared/backend.ts';
import { lacksDocker, startDockerd } from '#test/backends/support/dockerd.ts';
import { lacks } from '#test/backends/support/engines.ts';
import { type FarSide, opened, run, specFor } from '#test/backends/support/remote-side.ts';
import { SSHD, startSshd } from '#test/backends/support/sshd.ts';
import { compare, medians, timed } from './support/figures.ts';

async function measure(name: string, far: FarSide, connect: (spec: BackendSpec) => Promise<Transport>) {
  onTestFinished(() => far.stop());
  const backend = opened(specFor(far));
  const transport = await connect(specFor(far));
  onTestFinished(() => transport.close?.());
  const plain = await transport.exec('exec sh');
  onTestFinished(() => void plain.stdin.end());

  const { troupe, exec, open } = await medians(41, {
    troupe: () => timed(async () => expect((await run(backend, 'true')).code).toBe(0)),
    exec: () => timed(() => runAlone(transport, 'true')),
    open: () =>
      timed(() => Promise.all([once(plain.stdout, 'data'), plain.stdin.write('sh -c true; echo\n')])),
  });
  compare(`A command on an open ${name} shell`, troupe, ['the transport’s own exec of true', exec], 2);
  compare('', troupe, ['sh -c true typed into a plain open shell', open]);
}

test.skipIf(lacks(SSHD))('remote: SSH', async () => measure('SSH', await startSshd(), sshTransport));

test.skipIf(lacksDocker)('remote: Docker', async () =>
  measure('Docker', await startDockerd(), dockerTransport),
);
