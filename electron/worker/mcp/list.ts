import { ListToolsResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { McpEndpoint, McpTool } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';
import { connect } from './connection.ts';

const MAX_TOOLS = 1000;

/** Starts the server only to ask what it offers. */
export async function listTools(endpoint: McpEndpoint): Promise<McpTool[]> {
  const connection = await connect(endpoint);
  const { client } = connection;
  const signal = AbortSignal.timeout(endpoint.connectTimeout * 1000);
  const found = new Map<string, McpTool>();
  try {
    if (!client.getServerCapabilities()?.tools) return [];
    let cursor: string | undefined;
    do {
      // Not `listTools`, which compiles every output schema and fails as a whole on one that it cannot.
      const page = await client.request({ method: 'tools/list', params: { cursor } }, ListToolsResultSchema, {
        signal,
      });
      for (const { name, description = '', inputSchema, annotations, execution } of page.tools) {
        // Such a tool cannot be called, only started and polled.
        if (execution?.taskSupport === 'required') continue;
        found.set(name, { name, description, inputSchema, readOnly: annotations?.readOnlyHint === true });
      }
      if (found.size > MAX_TOOLS)
        throw new Refusal(`it lists more than ${MAX_TOOLS} tools`, `它列出的工具超过 ${MAX_TOOLS} 个`);
      cursor = page.nextCursor;
    } while (cursor);
    return [...found.values()];
  } catch (error) {
    throw connection.failure(error);
  } finally {
    await connection.close();
  }
}
