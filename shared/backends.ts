// Every backend: what it isolates, where its files are, and its settings. The settings form is made from this table.
import { z } from 'zod';
import { type Phrase, Refusal } from './refusal.ts';

type Words = [en: string, zh: string];

const phrase = ([en, zh]: Words): Phrase => ({ en, zh });

/** The label and hint of each setting below. */
export const fieldTexts = z.registry<{ label: Phrase; hint: Phrase }>();

function field<Schema extends z.ZodType>(schema: Schema, label: Words, hint: Words): Schema {
  fieldTexts.add(schema, { label: phrase(label), hint: phrase(hint) });
  return schema;
}

const text = (): z.ZodOptional<z.ZodString> => z.string().optional();

const ssh = {
  ssh_host: field(
    text(),
    ['Host', '主机'],
    ['A name, an address, or an alias from ~/.ssh/config.', '主机名、地址，或 ~/.ssh/config 中的别名。'],
  ),
  ssh_user: field(text(), ['User', '用户名'], ['Empty means what ssh would use.', '留空则与 ssh 命令相同。']),
  ssh_port: field(
    z.int().min(1).max(65_535).optional(),
    ['Port', '端口'],
    ['Empty means what ssh would use, usually 22.', '留空则与 ssh 命令相同，通常是 22。'],
  ),
  ssh_key: field(
    text(),
    ['Key file', '私钥文件'],
    ['Empty means your SSH agent and your usual keys.', '留空则使用 SSH agent 和你的默认私钥。'],
  ),
  ssh_known_hosts: field(
    text(),
    ['Known hosts file', '已知主机文件'],
    ['Empty means the one that ssh uses.', '留空则使用 ssh 命令所用的文件。'],
  ),
  ssh_config: field(
    text(),
    ['Configuration file', '配置文件'],
    ['Empty means ~/.ssh/config.', '留空则使用 ~/.ssh/config。'],
  ),
};

const limits = {
  container_cpu: field(
    z.number().positive().max(1024).optional(),
    ['Processor cores', '处理器核数'],
    ['The most that it may use.', '最多可使用的核数。'],
  ),
  container_memory: field(
    z.int().min(6).optional(),
    ['Memory (MB)', '内存（MB）'],
    ['The most that it may use.', '最多可使用的内存。'],
  ),
};

const lasting = {
  container_persistent: field(
    z.boolean().default(true),
    ['Keep what it installs', '保留已安装的内容'],
    [
      'When off, each task starts from a fresh copy of the image, and cannot change the files of other tasks.',
      '关闭后，每个任务都从全新的镜像开始，且无法改动其他任务的文件。',
    ],
  ),
};

const DEFAULT_IMAGE = 'python:3.13-bookworm';

const image = (fallback: string): z.ZodDefault<z.ZodString> =>
  field(
    z.string().default(fallback),
    ['Image', '镜像'],
    ['Any image that has sh. It is fetched at first use.', '任何带有 sh 的镜像，首次使用时自动获取。'],
  );

const docker = {
  docker_image: image(DEFAULT_IMAGE),
  docker_volumes: field(
    z.array(z.string()).default([]),
    ['More folders to mount', '额外挂载的文件夹'],
    ['One a line, such as /srv/data:/data:ro.', '每行一个，例如 /srv/data:/data:ro。'],
  ),
  docker_network: field(
    z.boolean().default(true),
    ['Allow network access', '允许访问网络'],
    ['When off, its commands reach no other machine.', '关闭后，它的命令无法连接任何其他机器。'],
  ),
  ...limits,
  docker_host: field(
    text(),
    ['Engine address', '引擎地址'],
    [
      'Empty means the one that the docker command uses, or Podman.',
      '留空则使用 docker 命令所连接的引擎，或 Podman。',
    ],
  ),
  ...lasting,
};

const singularity = {
  singularity_image: field(
    z.string().default(`docker://${DEFAULT_IMAGE}`),
    ['Image', '镜像'],
    ['A .sif file, a sandbox folder or a docker:// address.', '.sif 文件、沙盒文件夹或 docker:// 地址。'],
  ),
  ...lasting,
};

const modal = { modal_image: image(DEFAULT_IMAGE), ...limits };
const daytona = {
  daytona_image: image(DEFAULT_IMAGE),
  ...limits,
  daytona_target: field(
    text(),
    ['Region', '区域'],
    ["Empty means your account's default.", '留空则使用账户的默认区域。'],
  ),
  daytona_api_url: field(
    text(),
    ['Server address', '服务器地址'],
    ['Only for a Daytona of your own.', '仅在自行部署 Daytona 时填写。'],
  ),
  ...lasting,
};

/** The part of `terminal` that belongs to one backend or another. */
export const backendSettings = { ...ssh, ...docker, ...singularity, ...modal, ...daytona };

/** A machine that one conversation can move to. */
export const sshTarget = z.looseObject({
  description: field(text(), ['What it is for', '用途'], ['The agent reads this.', '智能体会看到这段说明。']),
  ...ssh,
  cwd: field(
    text(),
    ['Folder', '文件夹'],
    ['Where a chat starts on that machine.', '对话在那台机器上的起始位置。'],
  ),
});

export interface BackendKind {
  label: Phrase;
  isolates: Phrase;
  /**
   * `here`: this machine's files. `mounted`: the folders in `BackendSpec.mounts`, at the same paths, and no others.
   * `far`: another machine's, which are reached only through the backend.
   */
  files: 'here' | 'mounted' | 'far';
  settings: Record<string, z.ZodType>;
  /** The profile's secrets that the transport is given. Commands never see them. */
  secrets: Record<string, Phrase>;
  /** The host's variables that the transport is given. */
  variables?: string[];
  /** Whether what it starts is out of reach of this machine's `kill`. */
  farProcesses?: true;
}

export const BACKENDS = {
  local: {
    label: phrase(['This computer', '本机']),
    isolates: phrase([
      'Isolates nothing: the agent can do whatever you can do here.',
      '没有任何隔离：你在本机能做的事，智能体都能做。',
    ]),
    files: 'here',
    settings: {},
    secrets: {},
  },
  docker: {
    label: phrase(['Docker', 'Docker']),
    isolates: phrase([
      'A container that sees only folders for work, with limits on processor, memory and network.',
      '在容器中运行，只能看到工作用的文件夹，并可限制处理器、内存和网络。',
    ]),
    files: 'mounted',
    farProcesses: true,
    variables: [
      'DOCKER_HOST',
      'DOCKER_CONTEXT',
      'DOCKER_CONFIG',
      'DOCKER_CERT_PATH',
      'DOCKER_TLS_VERIFY',
      'XDG_RUNTIME_DIR',
    ],
    settings: docker,
    secrets: {},
  },
  ssh: {
    label: phrase(['SSH', 'SSH']),
    isolates: phrase([
      'Another machine, with the rights of its account there and none on this one.',
      '在另一台机器上运行，拥有该账户的权限，无法触及本机。',
    ]),
    files: 'far',
    farProcesses: true,
    variables: ['SSH_AUTH_SOCK'],
    settings: ssh,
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
    settings: singularity,
    secrets: {},
  },
  modal: {
    label: phrase(['Modal', 'Modal']),
    isolates: phrase([
      'A fresh cloud sandbox for each task, with nothing of this machine. It ends when idle.',
      '每个任务一个全新的云端沙盒，与本机完全隔离，空闲时自动结束。',
    ]),
    files: 'far',
    farProcesses: true,
    settings: modal,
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
    files: 'far',
    farProcesses: true,
    settings: daytona,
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
export function machineName(settings: { backend: string } & z.output<z.ZodObject<typeof ssh>>): string {
  const { backend, ssh_user, ssh_host, ssh_port } = settings;
  if (backend !== 'ssh') return backend;
  return `ssh ${ssh_user ? `${ssh_user}@` : ''}${ssh_host}${ssh_port ? `:${ssh_port}` : ''}`;
}
