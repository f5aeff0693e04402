// An MCP server's settings, as a worker needs them.
import { join } from 'node:path';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { McpEndpoint, McpServerSettings, McpTarget } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';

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

export function mcpEndpoint(profiles: Profiles, profile: string, name: string): McpEndpoint {
  const settings = serverSettings(profiles, profile, name);
  const target = targetOf(settings);
  if (!target) {
    throw new Refusal(
      `The MCP server ${name} needs a command or an address.`,
      `MCP 服务器 ${name} 需要一条命令或一个地址。`,
    );
  }
  return {
    name,
    target: profiles.expand(profile, target),
    // Not the run's workspace, which may be on another machine.
    cwd: join(profiles.dir(profile), 'workspace'),
    timeout: settings.timeout,
    connectTimeout: settings.connect_timeout,
  };
}
