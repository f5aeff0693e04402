// The tools of an agent's MCP servers, under the names that its model knows them by.
import { hash } from 'node:crypto';
import type { ToolSpec } from '#shared/channel.ts';
import { MCP_PREFIX, type McpServerSettings, type McpTool } from '#shared/mcp.ts';
import type { Profiles } from '../profiles/profiles.ts';
import { readListings } from './listings.ts';

/** OpenAI's limit, the lowest among the providers. */
const MAX_NAME = 64;

export interface OfferedMcpTool extends McpTool {
  server: string;
}

export const isToolOn = ({ tools }: McpServerSettings, name: string): boolean =>
  (tools.include?.includes(name) ?? true) && !tools.exclude.includes(name);

/** `mcp_SERVER_TOOL`, with a hash at its end when that is too long or fits two tools. */
export function nameTools<Tool extends { server: string; name: string }>(tools: Tool[]): Map<string, Tool> {
  const alike = Map.groupBy(tools, ({ server, name }) =>
    `${MCP_PREFIX}${server}_${name}`.replaceAll(/\W/g, '_'),
  );
  const named = [...alike].flatMap(([plain, group]) =>
    group.map((tool): [string, Tool] => {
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

/** Nothing for a built-in tool, or for one that is off. A gate reads `readOnly` here. */
export const findMcpTool = (profiles: Profiles, profile: string, name: string): OfferedMcpTool | undefined =>
  name.startsWith(MCP_PREFIX) ? offeredTools(profiles, profile).get(name) : undefined;

export const mcpToolSpecs = (profiles: Profiles, profile: string): ToolSpec[] =>
  [...offeredTools(profiles, profile)].map(([name, { description, inputSchema, readOnly }]) => {
    const { $schema: _dialect, ...schema } = inputSchema;
    // OpenAI refuses an object schema that has no `properties`.
    return {
      name,
      description,
      parameters: { ...schema, properties: schema.properties ?? {} },
      reads: readOnly,
    };
  });
