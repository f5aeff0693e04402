// Each backend's settings, from which its form is made. They are apart from its row so that no worker loads zod.
import { z } from 'zod';
import { type BackendName, phrase, type Words } from './backends.ts';
import type { Phrase } from './refusal.ts';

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

export const SETTINGS_OF: Record<BackendName, Record<string, z.ZodType>> = {
  local: {},
  docker,
  ssh,
  singularity,
  modal,
  daytona,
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
