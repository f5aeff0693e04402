// An MCP server's settings, as a worker needs them.
import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expandHome } from '#backends/local/expand-home.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import { sandboxFolder } from '#host/workspaces/layout.ts';
import { confine } from '#host/workspaces/sandbox/confine.ts';
import { isSandboxed, type McpEndpoint, type McpServerSettings, type McpTarget } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';
import type { SandboxPolicy } from '#shared/sandbox.ts';

export function targetOf({ command, args, env, url, headers }: McpServerSettings): McpTarget | null {
  if (url) return { url, headers };
  return command ? { command, args, env } : null;
}

export function serverSettings(profiles: Profiles, profile: string, name: string): McpServerSettings {
  const servers = new Map(Object.entries(profiles.settings(profile).mcp_servers));
  const found = servers.get(name);
  if (found) return found;
  const names = [...servers.keys()];
  throw new Refusal(
    `${profile} has no MCP server "${name}". It has: ${names.join(', ') || 'none'}.`,
    `${profile} 没有名为“${name}”的 MCP 服务器。现有：${names.join('、') || '无'}。`,
  );
}

/** The agent's own walls, whatever its backend and mode. Refuses where the sandbox cannot start. */
async function sandboxOf(
  host: CapabilitiesContext,
  profile: string,
  name: string,
  workspace: string,
): Promise<SandboxPolicy | undefined> {
  const work = `mcp-${hash('sha256', `${profile}/${name}`).slice(0, 12)}`;
  const settings = { ...host.profiles.settings(profile).terminal, backend: 'local', sandbox: true };
  const { sandbox } = await confine(host, { profile, settings, workspace, work }, () => ({
    work,
    inputs: [],
  }));
  return sandbox && { ...sandbox, controlFolder: join(sandboxFolder(host.home, 'live'), work) };
}

/** `.` and `./x` in a program's command line name the agent's workspace, and `~` is the person's home, as in a shell. */
function fromFolder(workspace: string, target: McpTarget): McpTarget {
  if (!('command' in target)) return target;
  const placed = (word: string): string =>
    /^\.(\/|$)/.test(word) ? join(workspace, word) : expandHome(word);
  return { ...target, command: placed(target.command), args: target.args.map(placed) };
}

export async function mcpEndpoint(
  host: CapabilitiesContext,
  profile: string,
  name: string,
): Promise<McpEndpoint> {
  const { profiles } = host;
  const settings = serverSettings(profiles, profile, name);
  const target = targetOf(settings);
  if (!target) {
    throw new Refusal(
      `The MCP server ${name} needs a command or an address.`,
      `MCP 服务器 ${name} 需要一条命令或一个地址。`,
    );
  }
  // Not the run's workspace, which may be on another machine.
  const workspace = join(profiles.dir(profile), 'workspace');
  // `npx` and `python -m` load from the folder that they start in, so outside the sandbox that is none of an agent's.
  const cwd = isSandboxed(settings) ? workspace : join(profiles.dir(profile), 'mcp-programs');
  for (const folder of [workspace, cwd]) mkdirSync(folder, { recursive: true });
  return {
    name,
    target: fromFolder(workspace, profiles.expand(profile, target)),
    cwd,
    timeout: settings.timeout,
    connectTimeout: settings.connect_timeout,
    sandbox: isSandboxed(settings) ? await sandboxOf(host, profile, name, cwd) : undefined,
  };
}
