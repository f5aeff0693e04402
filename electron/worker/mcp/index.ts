// The SDK is loaded only by an agent that uses a server.
import type { McpWorkerFunctions } from '#shared/mcp.ts';
import { answerOf } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import type { ToolContext } from '../tools/tool.ts';

export const callMcpTool = async (name: string, args: unknown, context: ToolContext): Promise<ToolResult> =>
  (await import('./call.ts')).callTool(name, args, context);

export const mcpFunctions: McpWorkerFunctions = {
  listMcpTools: (endpoint, token) =>
    answerOf(async () => (await import('./list.ts')).listTools(endpoint, token)),
};
