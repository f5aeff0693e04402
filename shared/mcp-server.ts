// Troupe's tools as an MCP server. It brings the MCP library along, so load it with `import()`.
import { type CallToolResult, Server, type Tool } from '@modelcontextprotocol/server';
import manifest from '#package' with { type: 'json' };
import type { ToolSpec } from './channel.ts';
import type { ToolResult } from './session.ts';

const mcpToolOf = ({ name, description, parameters, reads }: ToolSpec): Tool => ({
  name,
  description,
  inputSchema: { ...parameters, type: 'object' },
  annotations: { readOnlyHint: reads },
  // Claude would otherwise know only the name, until it had searched for the rest.
  _meta: { 'anthropic/alwaysLoad': true },
});

const mcpResultOf = ({ text, images = [], isError }: ToolResult): CallToolResult => ({
  content: [
    { type: 'text', text },
    ...images.map(({ data, mediaType }) => ({ type: 'image' as const, data, mimeType: mediaType })),
  ],
  isError,
});

/** For one connection. `call` gets the name and the arguments as they were sent, and has to validate both. */
export function mcpServerOf(
  tools: ToolSpec[],
  call: (name: string, args: Record<string, unknown>) => Promise<ToolResult>,
): Server {
  const server = new Server({ name: 'troupe', version: manifest.version }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools: tools.map(mcpToolOf) }));
  server.setRequestHandler('tools/call', async ({ params }) =>
    mcpResultOf(await call(params.name, params.arguments ?? {})),
  );
  return server;
}
