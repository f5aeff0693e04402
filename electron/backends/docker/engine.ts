// Finds the engine that the `docker` command would use.
import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import Docker from 'dockerode';
import type { BackendSpec } from '#shared/backend.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';

type Environment = BackendSpec['credentials'];

const readJson = <T>(path: string): T | undefined =>
  existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as T) : undefined;

function contextAddress(env: Environment): string | undefined {
  const folder = env.DOCKER_CONFIG ?? join(homedir(), '.docker');
  const name =
    env.DOCKER_CONTEXT ?? readJson<{ currentContext?: string }>(join(folder, 'config.json'))?.currentContext;
  if (!name || name === 'default') return undefined;
  const meta = join(folder, 'contexts/meta', hash('sha256', name), 'meta.json');
  const address = readJson<{ Endpoints: { docker?: { Host: string } } }>(meta)?.Endpoints.docker?.Host;
  if (address) return address;
  throw new Refusal(
    `The Docker context "${name}" does not exist. Choose another with: docker context use NAME`,
    `Docker 上下文“${name}”不存在。请用 docker context use 另选一个。`,
  );
}

function usualAddress(env: Environment): string {
  if (process.platform === 'win32') return 'npipe:////./pipe/docker_engine';
  const own = env.XDG_RUNTIME_DIR ?? '/run';
  const sockets = ['/var/run/docker.sock', join(own, 'docker.sock'), join(own, 'podman/podman.sock')];
  return `unix://${sockets.find(existsSync) ?? sockets[0]}`;
}

export const engineAddress = ({ settings, credentials: env }: BackendSpec): string =>
  settings.docker_host || env.DOCKER_HOST || contextAddress(env) || usualAddress(env);

function optionsFor(address: string, env: Environment): Docker.DockerOptions {
  const socketPath = /^(?:unix|npipe):\/\/(.+)/.exec(address)?.[1];
  // dockerode would otherwise take a host from this process's own DOCKER_HOST.
  if (socketPath) return { socketPath, host: undefined, protocol: 'http' };
  const url = URL.parse(address);
  if (url?.protocol !== 'tcp:') {
    throw new Refusal(
      `Troupe cannot use the Docker engine at ${address}. Give a unix://, npipe:// or tcp:// address, or use the SSH backend for another machine.`,
      `Troupe 无法使用位于 ${address} 的 Docker 引擎。请填写 unix://、npipe:// 或 tcp:// 地址；如需使用其他机器，请选择 SSH。`,
    );
  }
  const { hostname: host, port } = url;
  if (!env.DOCKER_TLS_VERIFY) return { host, port: port || 2375, protocol: 'http' };
  const pem = (name: string): Buffer =>
    readFileSync(join(env.DOCKER_CERT_PATH ?? join(homedir(), '.docker'), `${name}.pem`));
  return { host, port: port || 2376, protocol: 'https', ca: pem('ca'), cert: pem('cert'), key: pem('key') };
}

export interface Engine {
  docker: Docker;
  /** Who to be in a container for its files to be the person's. */
  user: string;
  hasSelinux: boolean;
}

export async function reachEngine(spec: BackendSpec): Promise<Engine> {
  const address = engineAddress(spec);
  const docker = new Docker(optionsFor(address, spec.credentials));
  const info = (await docker.info().catch((error: unknown) => {
    const { en, zh } = phraseOf(error);
    throw new Refusal(
      `Docker does not answer at ${address} (${en}). Start Docker or Podman, and check that you may use it.`,
      `Docker 在 ${address} 没有响应（${zh}）。请启动 Docker 或 Podman，并确认你有权使用它。`,
    );
  })) as { SecurityOptions?: string[]; OperatingSystem?: string };
  // A rootless engine and Docker Desktop already give root's files to the person.
  const mapsRoot =
    info.SecurityOptions?.includes('name=rootless') || info.OperatingSystem === 'Docker Desktop';
  const user =
    process.platform !== 'linux' || mapsRoot ? '0:0' : `${process.getuid?.()}:${process.getgid?.()}`;
  return { docker, user, hasSelinux: info.SecurityOptions?.includes('name=selinux') ?? false };
}
