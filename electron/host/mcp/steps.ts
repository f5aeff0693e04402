import type { McpHostFunctions } from '#shared/mcp.ts';
import type { Host } from '../host.ts';
import { mcpEndpoint } from './endpoint.ts';
import { findMcpTool } from './tools.ts';

/** What a worker may ask. `profileOf` answers only for that worker's own live runs. */
export const mcpSteps = ({ profiles }: Host, profileOf: (session: string) => string): McpHostFunctions => ({
  async mcpRoute(session, name) {
    const profile = profileOf(session);
    const tool = findMcpTool(profiles, profile, name);
    if (!tool) throw new Error(`${name} has been switched off for you.`);
    return { endpoint: mcpEndpoint(profiles, profile, tool.server), tool: tool.name };
  },
});
