// The tools of an agent's MCP servers, under the names that its model knows them by.
import { hash } from 'node:crypto';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import type { CapabilitiesContext } from '#host/capabilities/context.ts';
import type { ToolSource } from '#host/runs/tool.ts';
import { MCP_PREFIX, type McpRoute, type McpServerSettings, type McpTool } from '#shared/mcp.ts';
import { EVERY_RUN } from '#shared/tools/declare.ts';
import { mcpEndpoint } from './endpoint.ts';
import { accessToken } from './grants.ts';
import { readListings, refreshListing, unheardServers } from './listings.ts';
import { type ServerTool, withSearch } from './search.ts';

/** OpenAI's limit, the lowest among the providers. */
const MAX_NAME = 64;

export interface OfferedMcpTool extends McpTool {
  server: string;
}

export const isToolOn = ({ tools }: McpServerSettings, name: string): boolean =>
  (tools.include?.includes(name) ?? true) && !tools.exclude.includes(name);

/** `mcp_SERVER_TOOL`, with a hash at its end when that is too long or fits two tools. */
export function nameTools<Named extends { server: string; name: string }>(
  tools: Named[],
): Map<string, Named> {
  const alike = Map.groupBy(tools, ({ server, name }) =>
    `${MCP_PREFIX}${server}_${name}`.replaceAll(/\W/g, '_'),
  );
  const named = [...alike].flatMap(([plain, group]) =>
    group.map((tool): [string, Named] => {
      if (group.length === 1 && plain.length <= MAX_NAME) return [plain, tool];
      const digest = hash('sha256', `${tool.server}\0${tool.name}`).slice(0, 8);
      return [`${plain.slice(0, MAX_NAME - 9)}_${digest}`, tool];
    }),
  );
  // Sorted, so that the order in which servers answered does not change the prompt.
  return new Map(named.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function offeredTools(profiles: Profiles, profile: string): Map<string, OfferedMcpTool> {
  const servers = profiles.settings(profile).mcp_servers;
  const all = [...readListings(profiles, profile)].flatMap(([server, { tools }]) =>
    tools.map((tool) => ({ ...tool, server })),
  );
  // Named before any is left out, so that switching one off renames no other.
  return new Map(
    [...nameTools(all)].filter(
      ([, { server, name }]) => servers[server]?.enabled && isToolOn(servers[server], name),
    ),
  );
}

/** Nothing for a built-in tool, or for one that is off.  */
export const findMcpTool = (profiles: Profiles, profile: string, name: string): OfferedMcpTool | undefined =>
  name.startsWith(MCP_PREFIX) ? offeredTools(profiles, profile).get(name) : undefined;

function asTool(
  name: string,
  { server, name: tool, description, inputSchema, readOnly }: OfferedMcpTool,
): ServerTool {
  const { $schema: _dialect, ...schema } = inputSchema;
  return {
    name,
    // OpenAI refuses an object schema that has no `properties`.
    spec: () => ({
      name,
      description,
      parameters: { ...schema, properties: schema.properties ?? {} },
      reads: readOnly,
    }),
    server,
    toolset: 'mcp',
    effect: readOnly ? 'read' : 'write',
    action: (args) => ({ kind: 'mcp', server, tool, args, readOnly }),
    offeredTo: EVERY_RUN,
    // Servers and their tools have switches of their own.
    alwaysFor: EVERY_RUN,
  };
}

export const mcpTools: ToolSource = {
  list({ profiles }, profile) {
    const tools = [...offeredTools(profiles, profile)].map(([name, it]) => asTool(name, it));
    return new Map(withSearch(tools).map((tool) => [tool.name, tool]));
  },
  pending: (host, profile) =>
    unheardServers(host.profiles, profile).map((name) => ({
      status: { en: `Waiting for the MCP server ${name}`, zh: `等待 MCP 服务器 ${name}` },
      load: () => refreshListing(host, profile, name),
    })),
};

/** Where a worker sends a call of this tool. */
export async function mcpRoute(
  host: CapabilitiesContext,
  profile: string,
  name: string,
  rejected?: string,
): Promise<McpRoute> {
  const tool = findMcpTool(host.profiles, profile, name);
  if (!tool) throw new Error(`${name} has been switched off for you.`);
  const endpoint = await mcpEndpoint(host, profile, tool.server);
  return { endpoint, tool, token: await accessToken(host.profiles, profile, tool.server, rejected) };
}
