// Every backend: what it isolates, where its files are, and what it is given.
import { type Phrase, Refusal } from './refusal.ts';
import type { TerminalSettings } from './settings.ts';

export type Words = [en: string, zh: string];

export const phrase = ([en, zh]: Words): Phrase => ({ en, zh });

export interface BackendKind {
  label: Phrase;
  isolates: Phrase;
  /**
   * `here`: this machine's files. `mounted`: the folders in `BackendSpec.mounts`, at the same paths, and no others.
   * `remote`: another machine's, which are reached only through the backend.
   */
  files: 'here' | 'mounted' | 'remote';
  /** The profile's secrets that the transport is given. Commands never see them. */
  secrets: Record<string, Phrase>;
  /** The host's variables that the transport is given. */
  variables?: string[];
  /** Whether what it starts is out of reach of this machine's `kill`. */
  remoteProcesses?: true;
}

export const BACKENDS = {
  local: {
    label: phrase(['This computer', '本机']),
    isolates: phrase([
      'A sandbox keeps its commands to its own folders and from your keys. Without one it has all your rights.',
      '沙盒把它的命令限制在自己的文件夹内，并隐藏你的密钥。没有沙盒时，它拥有你的全部权限。',
    ]),
    files: 'here',
    secrets: {},
  },
  docker: {
    label: phrase(['Docker', 'Docker']),
    isolates: phrase([
      'A container that sees only folders for work, with limits on processor, memory and network.',
      '在容器中运行，只能看到工作用的文件夹，并可限制处理器、内存和网络。',
    ]),
    files: 'mounted',
    remoteProcesses: true,
    variables: [
      'DOCKER_HOST',
      'DOCKER_CONTEXT',
      'DOCKER_CONFIG',
      'DOCKER_CERT_PATH',
      'DOCKER_TLS_VERIFY',
      'XDG_RUNTIME_DIR',
    ],
    secrets: {},
  },
  ssh: {
    label: phrase(['SSH', 'SSH']),
    isolates: phrase([
      'Another machine, with the rights of its account there and none on this one.',
      '在另一台机器上运行，拥有该账户的权限，无法触及本机。',
    ]),
    files: 'remote',
    remoteProcesses: true,
    variables: ['SSH_AUTH_SOCK'],
    secrets: { SSH_KEY_PASSPHRASE: phrase(['Key passphrase', '私钥口令']) },
  },
  singularity: {
    label: phrase(['Apptainer', 'Apptainer']),
    isolates: phrase([
      'An Apptainer or Singularity container that sees only its own folders. It shares your network.',
      '在 Apptainer 或 Singularity 容器中运行，只能看到自己的文件夹，但与本机共用网络。',
    ]),
    files: 'mounted',
    variables: [
      'APPTAINER_CACHEDIR',
      'APPTAINER_TMPDIR',
      'APPTAINER_USERNS',
      'SINGULARITY_CACHEDIR',
      'SINGULARITY_TMPDIR',
    ],
    secrets: {},
  },
  modal: {
    label: phrase(['Modal', 'Modal']),
    isolates: phrase([
      'A fresh cloud sandbox for each task, with nothing of this machine. It ends when idle.',
      '每个任务一个全新的云端沙盒，与本机完全隔离，空闲时自动结束。',
    ]),
    files: 'remote',
    remoteProcesses: true,
    secrets: {
      MODAL_TOKEN_ID: phrase(['Token ID', '令牌 ID']),
      MODAL_TOKEN_SECRET: phrase(['Token secret', '令牌密钥']),
    },
  },
  daytona: {
    label: phrase(['Daytona', 'Daytona']),
    isolates: phrase([
      'A cloud sandbox with nothing of this machine. It stops when idle.',
      '云端沙盒，与本机完全隔离，空闲时自动停止。',
    ]),
    files: 'remote',
    remoteProcesses: true,
    secrets: { DAYTONA_API_KEY: phrase(['API key', 'API 密钥']) },
  },
} satisfies Record<string, BackendKind>;

export type BackendName = keyof typeof BACKENDS;

export const isBackendName = (name: string): name is BackendName => Object.hasOwn(BACKENDS, name);

export function backendName(name: string): BackendName {
  if (isBackendName(name)) return name;
  const known = Object.keys(BACKENDS).join(', ');
  throw new Refusal(
    `There is no backend "${name}". Set terminal.backend to one of: ${known}.`,
    `没有名为“${name}”的后端。请将 terminal.backend 设为以下之一：${known}。`,
  );
}

export const backendKind = (name: string): BackendKind => BACKENDS[backendName(name)];

/** Tells one machine from another, in words that a person can read. */
export function machineName(
  settings: Pick<TerminalSettings, 'backend' | 'ssh_user' | 'ssh_host' | 'ssh_port'>,
): string {
  const { backend, ssh_user, ssh_host, ssh_port } = settings;
  if (backend !== 'ssh') return backend;
  return `ssh ${ssh_user ? `${ssh_user}@` : ''}${ssh_host}${ssh_port ? `:${ssh_port}` : ''}`;
}
