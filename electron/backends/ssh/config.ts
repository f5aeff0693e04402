// What `ssh` itself would do to reach a host. Asking it gets every Host, Match and Include right.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Refusal } from '#shared/refusal.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import { expandHome } from '../local/expand-home.ts';
import { expandPath, expandTokens, tokensOf } from './tokens.ts';

/** One machine on the way. The last is the one that runs the commands. */
export interface Hop {
  hostname: string;
  port: number;
  user: string;
  keyFiles: string[];
  /** As in ssh_config: a path, `none`, or nothing for SSH_AUTH_SOCK. */
  agent: string | undefined;
  /** Whether the agent may offer only the keys of `keyFiles`. */
  identitiesOnly: boolean;
  proxyCommand: string | undefined;
  /** Its name in known_hosts. */
  knownAs: string;
  /** A new key goes into the first. */
  knownHostsFiles: string[];
}

const MOST_HOPS = 8;

/** Runs one of OpenSSH's programs. */
export async function openssh(program: string, args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { windowsHide: true })).stdout;
  } catch (error) {
    const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
    if (code === 'ENOENT') {
      throw new Refusal(
        `${program} is not installed. Install the OpenSSH client.`,
        `未安装 ${program}。请安装 OpenSSH 客户端。`,
      );
    }
    // ssh-keygen says nothing and exits with 1 when it finds no match.
    if (!stderr.trim()) return '';
    throw new Refusal(`${program} says: ${stderr.trim()}`, `${program} 报告：${stderr.trim()}`);
  }
}

async function resolveHops(settings: TerminalSettings, args: string[], depth: number): Promise<Hop[]> {
  if (depth >= MOST_HOPS) {
    throw new Refusal(
      'The ProxyJump lines of your SSH configuration go round in a circle.',
      'SSH 配置中的 ProxyJump 形成了循环。',
    );
  }
  const file = settings.ssh_config ? ['-F', expandHome(settings.ssh_config)] : [];
  const lines = (await openssh('ssh', ['-G', ...file, ...args])).split(/\r?\n/);
  const all = (key: string): string[] =>
    lines.flatMap((line) => (line.startsWith(`${key} `) ? line.slice(key.length + 1) : []));
  const one = (key: string): string | undefined => all(key)[0];

  const [hostname = '', port = '22', user = ''] = [one('hostname'), one('port'), one('user')];
  const alias = one('hostkeyalias');
  // Older clients do not repeat the name that they were given.
  const given = one('host') ?? (args.at(-1) ?? '').replaceAll(/^ssh:\/\/|^.*@|:\d+$/g, '');
  const tokens = tokensOf({ given, hostname, port, user, alias, jump: one('proxyjump') });
  const path = (text: string): string => expandPath(text, tokens);
  const files = (key: string): string[] => one(key)?.split(/ (?=[~/%$]|\w:|__)/) ?? [];
  const [agent, command] = [one('identityagent'), one('proxycommand')];
  const hop: Hop = {
    hostname,
    port: Number(port),
    user,
    keyFiles: all('identityfile').map(path),
    agent: agent && path(agent.replace(/^\$(?!SSH_AUTH_SOCK)(\w+)$/, '${$1}')),
    identitiesOnly: one('identitiesonly') === 'yes',
    proxyCommand: command && expandTokens(command, tokens),
    knownAs: alias ?? (port === '22' ? hostname : `[${hostname}]:${port}`),
    knownHostsFiles: settings.ssh_known_hosts
      ? [expandHome(settings.ssh_known_hosts)]
      : [
          ...files('userknownhostsfile').map(path),
          ...files('globalknownhostsfile').map((it) => expandHome(it)),
        ],
  };

  const jumps =
    one('proxyjump')
      ?.split(',')
      .map((it) => expandTokens(it, tokens)) ?? [];
  const last = jumps.pop();
  if (!last) return [hop];
  const through = jumps.length > 0 ? ['-J', jumps.join(',')] : [];
  const destination = last.startsWith('ssh://') ? last : `ssh://${last}`;
  return [...(await resolveHops(settings, [...through, '--', destination], depth + 1)), hop];
}

export async function routeTo(settings: TerminalSettings): Promise<Hop[]> {
  const { ssh_host: host, ssh_user: user, ssh_port: port, ssh_key: key } = settings;
  if (!host) {
    throw new Refusal(
      "No SSH host is set. Give one in the agent's settings, or set terminal.ssh_host.",
      '尚未设置 SSH 主机。请在智能体设置中填写。',
    );
  }
  const args = [...(user ? ['-l', user] : []), ...(port ? ['-p', String(port)] : []), '--', host];
  const route = await resolveHops(settings, args, 0);
  // First at the destination, and last at a jump host, which usually has a key of its own.
  const chosen = key ? [expandHome(key)] : [];
  return route.map((hop) => ({
    ...hop,
    keyFiles: hop === route.at(-1) ? [...chosen, ...hop.keyFiles] : [...hop.keyFiles, ...chosen],
  }));
}
