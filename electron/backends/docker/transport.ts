import { type Duplex, PassThrough } from 'node:stream';
import type Docker from 'dockerode';
import type { BackendSpec } from '#shared/backend.ts';
import { redialled } from '../redial.ts';
import { streamTerminal } from '../stream-terminal.ts';
import type { Transport } from '../transport.ts';
import { IN_USE, recipeFor, runningContainer } from './container.ts';
import { reachEngine } from './engine.ts';
import { allow, ensureImage } from './image.ts';

interface Started {
  exec: Docker.Exec;
  socket: Duplex;
  closed: Promise<number | null>;
}

export async function dockerTransport(spec: BackendSpec): Promise<Transport> {
  const engine = await reachEngine(spec);
  const { docker } = engine;
  const remote = redialled(() => runningContainer(spec, engine));

  const start = (script: string, Tty: boolean): Promise<Started> =>
    remote.use(async (container) => {
      const exec = await container.exec({
        Cmd: ['sh', '-c', script],
        Env: Tty ? [IN_USE, 'TERM=xterm-256color'] : [IN_USE],
        AttachStdin: true,
        AttachStdout: true,
        AttachStderr: true,
        Tty,
      });
      const socket = await exec.start({ hijack: true, stdin: true, Tty });
      // The exit code is known only once the output has ended.
      const closed = new Promise((resolve) =>
        socket.on('error', resolve).once('end', resolve).once('close', resolve),
      )
        .then(() => exec.inspect())
        .then(({ ExitCode }) => ExitCode)
        .catch(() => null)
        .finally(() => socket.destroy());
      return { exec, socket, closed };
    });

  return {
    async exec(script) {
      const { socket, closed } = await start(script, false);
      const [stdout, stderr] = [new PassThrough(), new PassThrough()];
      docker.modem.demuxStream(socket, stdout, stderr);
      void closed.then(() => [stdout.end(), stderr.end()]);
      return { stdin: socket, stdout, stderr, closed, destroy: () => socket.destroy() };
    },
    async openTerminal(script, { columns, rows }) {
      // Older engines take no size until the exec has started, which is too late for its first prompt.
      const { exec, socket, closed } = await start(`stty rows ${rows} cols ${columns}\n${script}`, true);
      return streamTerminal({
        input: socket,
        output: socket,
        closed,
        resize: (size) => exec.resize({ h: size.rows, w: size.columns }),
        hangUp: () => socket.destroy(),
      });
    },
    prepare: (onProgress) => ensureImage(docker, spec.settings.docker_image, onProgress),
    async isUp() {
      const found = await docker.getContainer(recipeFor(spec, engine).name).inspect().catch(allow(404));
      return found?.State.Running ?? false;
    },
  };
}
