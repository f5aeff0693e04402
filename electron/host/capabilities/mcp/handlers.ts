import { editConfig } from '#host/agents/profiles/config.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { maskLiteralKeys } from '#host/agents/secrets/literal-keys.ts';
import { putValue } from '#host/base/files/yaml-file.ts';
import type { Handlers } from '#host/base/handlers.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { mcpApi } from '#shared/api/mcp.ts';
import { isSandboxed, type McpServer } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';
import { serverSettings, targetOf } from './endpoint.ts';
import { readListings, refreshListing } from './listings.ts';
import { saveServer } from './save.ts';
import { isToolOn } from './tools.ts';

function describe(profiles: Profiles, profile: string, name: string): McpServer {
  const settings = serverSettings(profiles, profile, name);
  const { tools = [], checkedAt = null, problem = null } = readListings(profiles, profile).get(name) ?? {};
  return {
    name,
    enabled: settings.enabled,
    sandbox: isSandboxed(settings),
    target: maskLiteralKeys(targetOf(settings)),
    tools: tools.map(({ inputSchema: _schema, ...tool }) => ({
      ...tool,
      enabled: isToolOn(settings, tool.name),
    })),
    checkedAt,
    problem,
  };
}

/** The `tools` setting with some tools switched. */
function switched(profiles: Profiles, profile: string, name: string, tools: string[], on: boolean): object {
  const known = describe(profiles, profile, name).tools.map((tool) => tool.name);
  const unknown = tools.find((tool) => !known.includes(tool));
  if (unknown !== undefined) {
    throw new Refusal(
      `${name} has no tool "${unknown}". It has: ${known.join(', ') || 'none'}.`,
      `${name} 没有名为“${unknown}”的工具。现有：${known.join('、') || '无'}。`,
    );
  }
  const { include, exclude, ...rest } = serverSettings(profiles, profile, name).tools;
  const edit = (list: string[], add: boolean): string[] => [
    ...list.filter((tool) => !tools.includes(tool)),
    ...(add ? tools : []),
  ];
  return { ...rest, ...(include && { include: edit(include, on) }), exclude: edit(exclude, !on) };
}

export const mcpHandlers: Handlers<typeof mcpApi, CapabilitiesContext> = {
  'mcp.list': ({ profiles }, { profile }) =>
    Object.keys(profiles.settings(profile).mcp_servers).map((name) => describe(profiles, profile, name)),
  'mcp.save': async (host, { profile, name, target, sandbox, replace }) => {
    saveServer(host.profiles, profile, name, target, { replace, sandbox });
    await refreshListing(host, profile, name);
    return describe(host.profiles, profile, name);
  },
  'mcp.refresh': async (host, { profile, name }) => {
    await refreshListing(host, profile, name);
    return describe(host.profiles, profile, name);
  },
  'mcp.switch': ({ profiles }, { profile, name, on, tools }) => {
    const [key, value] =
      tools.length > 0 ? ['tools', switched(profiles, profile, name, tools, on)] : ['enabled', on];
    serverSettings(profiles, profile, name);
    editConfig(profiles, profile, (document) => putValue(document, ['mcp_servers', name, key], value));
    return describe(profiles, profile, name);
  },
  'mcp.remove': ({ profiles }, { profile, name }) => {
    serverSettings(profiles, profile, name);
    editConfig(profiles, profile, (document) => putValue(document, ['mcp_servers', name], null));
  },
};
